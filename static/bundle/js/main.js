//# allFunctionsCalledOnLoad
/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as d,A as u,B as l,Ba as W,Ca as nt,D as w,Da as _,E as M,Ea as at,F as q,Fa as st,G as f,H as v,I as y,Ia as rt,L as Y,La as it,N as m,O as j,Pa as lt,Q as I,R as U,V as Z,X as C,Y as J,Z as K,a as P,aa as h,ba as T,ca as N,da as Q,db as ct,fa as X,ga as S,h as F,i as H,j as V,ja as tt,k as a,ka as B,ma as et,oa as r,p as z,pa as A,q as e,r as D,s as $,t as R,u as G,ya as E,z as g,za as ot}from"./chunk.js";var L=F(null),b=async()=>L.value=await import("./later.js"),c=(t,o=null)=>()=>L.value?e`<${t(L.value)} />`:(b(),o),i=t=>o=>{let n=o.currentTarget;b().then(({runCommand:s})=>s(t,n))};var k=({look:t,kind:o,action:n,children:s})=>e`<div class="banner" role="alert" data-look=${t} data-banner=${o}>
    <${A} look=${t} />
    <p>${s}</p>
    ${n}
  </div>`;function bt(){let t=u.value;if(t==="lost"){let n=e`<button class="button" onClick=${g}>Try now</button>`;return e`<${k} look="stale" kind=${t} action=${n}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`}if(t==="signed-out"){let n=e`<a class="button" href="/login">Log in</a>`;return e`<${k} look="stale" kind=${t} action=${n}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`}if(t!=="unknown-store")return null;let o=e`<a class="button" href="/?all">All stores</a>`;return e`<${k} look="stale" kind=${t} action=${o}>
    <b>The server no longer serves this store.</b>
  <//>`}var $t=({currentTarget:t})=>lt(t,async()=>{let{restored:o}=await z("restore",{name:"latest"});it(`Restored the store, with ${R(o.tasks,"task")} and its history.`)});function ft({problem:t}){let o=a.can_administer,n=o&&e`<button class="button" onClick=${$t}>Restore</button>`;return e`<${k} look="invalid" kind="wiped" action=${n}>
    <b>${t.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${o?"Restoring keeps anything done since.":"An administrator can restore it."}
  <//>`}function vt(){let t=f.value.find(({restorable:dt})=>dt);if(t)return e`<${ft} problem=${t} />`;let[o]=f.value;if(!o)return null;let n=v.value,s=e`<a class="button" ...${S({side:"attention"},[])}>
    ${n>1?`Review ${R(n,"problem")}`:"Review"}
  </a>`,p=o.file&&!o.message.includes(o.file)&&o.file;return e`<${k} look="invalid" kind="problems" action=${s}>
    ${p&&e`<code>${p}</code>${" "}`}<b>${o.message.replace(/\.?$/,".")}</b>
    ${D(` ${o.remedy}`)}
  <//>`}var O=()=>e`<${bt} /><${vt} />`;var ht={connecting:"Connecting",live:"Live",lost:"Reconnecting","signed-out":"Signed out","unknown-store":"Not served",unreadable:"Cannot be read"};function kt(){let t=u.value==="live"&&y.value?"unreadable":u.value,o=t==="live"&&Y.value?"Replaying":ht[t];return e`<span class="connection" role="status" data-connection=${t}>
    <span class="label">${o}</span>
  </span>`}var gt=()=>e`<nav class="tabs" aria-label="Views">
    ${K.map(t=>e`<a
          class="button quiet"
          aria-current=${d.value===t?"page":null}
          ...${S(X(t))}
        >
          <${r} name=${t} /><span class="label">${G(t)}</span>
        </a>`)}
  </nav>`;function wt(){let{items:t}=C(J),o=t.length+v.value,n=v.value>0||t.some(p=>p.state!=="held"&&!p.stale&&!p.request),s=T.value==="attention"&&!h.value.length;return e`<button class="button quiet" aria-pressed=${s} onClick=${i("attention")}>
    <${r} name="bell" /><span class="label">Needs attention</span>
    ${o>0&&e`<span class="badge" data-look=${n?"failed":"held"}>${$(o)}</span>`}
  </button>`}function x(){return e`<header class="header">
    <a class="brand" href="/?all" aria-label="Taskweb: all stores"><${r} name="graph" /></a>
    <h1>
      ${a.store?e`<button
              class="button quiet switcher"
              aria-haspopup="dialog"
              title="Switch store"
              onClick=${i("stores")}
            >
              <span class="clip">${w.value?.title??a.store}</span><${r} name="down" />
            </button>`:"Taskweb"}
    </h1>
    ${a.store&&e`<${gt} />`}
    <span class="spacer"></span>
    ${(a.store?!m:a.read_only)&&e`<span class="tag">Read-only</span>`}
    <${kt} />
    ${a.store&&e`<${wt} />`}
    ${a.store&&m&&e`<button class="button primary" disabled=${!j.value} onClick=${i("create")}>
        <${r} name="plus" /><span class="label">New task</span>
      </button>`}
    <button
      class="button quiet square"
      aria-label="Menu"
      aria-haspopup="dialog"
      onClick=${i("menu")}
    >
      <${r} name="more" />
    </button>
  </header>`}var yt=["in_progress","ready","question","review","failed","aborted","invalid","stuck","stale","held","blocked","completed","abandoned"],Ct=["in_progress","ready","blocked","completed"];function Tt({look:t}){let[o,n]=[et(q.value,t),nt("state",t)];return!o&&!n&&!Ct.includes(t)?null:e`<button
    class="button quiet count"
    data-count=${t}
    title=${B[t].word}
    aria-pressed=${n}
    onClick=${()=>_("state",t)}
  >
    <${A} look=${t} /><b>${$(o)}</b
    ><span class="label">${B[t].word.toLowerCase()}</span>
  </button>`}function St(){let t=({currentTarget:o})=>Q({q:o.value},{replace:!!E.value});return e`<label class="search">
    <${r} name="search" />
    <input
      type="search"
      aria-label="Search tasks"
      placeholder="Search"
      autocomplete="off"
      value=${E.value??""}
      onInput=${t}
    />
    <kbd aria-hidden="true">/</kbd>
  </label>`}function At({keep:t}){let o=C(t).items.length;return e`${ot.value.map(({facet:n,value:s})=>n!=="state"&&e`<button
          class="button chip"
          aria-label=${`Remove filter ${n} ${s}`}
          onClick=${()=>_(n,s)}
        >
          <span class="faint">${n}</span><span class="clip">${st(n,s)}</span
          ><${r} name="close" />
        </button>`)}
    <span class="faint found" role="status">${$(o)} found</span>
    <button class="button quiet" onClick=${at}>Clear</button>`}function ut(){return e`<section class="toolbar" aria-label="Filter and counts" data-view=${d.value}>
    <div class="filters">
      <${St} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${i("filter")}>
        <${r} name="filter" /><span class="label">Filter</span>
      </button>
      ${W.value&&e`<${At} keep=${W.value} />`}
    </div>
    ${l.value&&e`<div class="counts">${yt.map(t=>e`<${Tt} look=${t} />`)}</div>
        <${ct} counts=${q.value} />`}
  </section>`}var pt=e`<div class="side"></div>`,Rt=c(t=>t.Panel,pt),qt=c(t=>t.Attention,pt),It={board:c(t=>t.Board),table:c(t=>t.Table),timeline:c(t=>t.Timeline),insights:c(t=>t.Insights)},Nt=c(t=>t.Replay),Bt=c(t=>t.Home),Et=H(()=>M.value>0&&I().size===0);function Wt(){return N.value?e`<div class="blank"><h2>No tasks at this moment</h2></div>`:y.value?e`<div class="blank">
      <h2>The store cannot be read</h2>
      <p>Its tasks appear here as soon as it can.</p>
    </div>`:f.value.length?e`<div class="blank">
      <h2>No tasks can be shown</h2>
      <p>The message above says why, and what to do.</p>
    </div>`:e`<div class="blank">
    <h2>No tasks yet</h2>
    <p>Tasks appear here the moment that anything writes them to this store.</p>
    <pre><code>taskweb add "Write the first task"</code></pre>
    <div class="row wrap">
      ${m&&e`<button class="button primary" onClick=${i("create")}>Create a task</button>`}
      ${m&&e`<button class="button" onClick=${i("import")}>Import a plan</button>`}
      <button class="button" onClick=${i("replay")}>Replay its history</button>
    </div>
  </div>`}function _t(){let t=d.value,o=Et.value&&t!=="timeline";return e`<main class="main-view" aria-busy=${!l.value}>
    <${rt} shown=${t==="graph"&&!o} later=${b} />
    ${!l.value&&e`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${l.value&&(o?e`<${Wt} />`:t!=="graph"&&e`<${It[t]} />`)}
    ${N.value&&l.value&&e`<${Nt} />`}
  </main>`}function Lt(){return l.value?h.value.length?e`<${Rt} />`:T.value==="attention"?e`<${qt} />`:null:null}function Ot(){V(()=>{let t=l.value&&U(h.value.at(-1)??""),o=[t&&t.subject,w.value?.title,"Taskweb"];document.title=o.filter(Boolean).join(" \xB7 ")})}function mt(){return Ot(),a.store?e`<${x} /><${ut} /><${O} />
    <div class="workspace"><${_t} /><${Lt} /></div>`:e`<${x} /><${O} /><${Bt} />`}var xt=1500;tt();a.store||(u.value="live");Z();P(e`<${mt} />`,document.getElementById("app"));var Pt=new Promise(t=>{if(!document.querySelector(".graph"))return t(void 0);setTimeout(t,xt),new PerformanceObserver((o,n)=>t(n.disconnect())).observe({type:"mark"})});Pt.then(g).then(b);export{I as tasks};
