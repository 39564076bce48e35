//# allFunctionsCalledOnLoad
/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{D as g,F as u,G as l,Ga as E,Ha as at,I as w,Ia as L,J as Y,Ja as st,K as N,Ka as W,L as f,La as rt,M as v,Ma as it,N as y,P as j,Pa as lt,R as m,S as U,Sa as ct,T as B,U as K,Wa as ut,Y as Z,Z as J,_ as C,a as F,ca as Q,fa as T,ga as X,gb as pt,h as G,ha as tt,i as H,j as V,ja as d,k as a,ka as h,la as S,ma as O,na as et,pa as nt,q as z,qa as A,r as e,s as D,t as I,ta as ot,ua as r,v as b,va as R,w as q,x as M}from"./chunk.js";var _=G(null),$=async()=>_.value=await import("./later.js"),c=(t,n=null)=>()=>_.value?e`<${t(_.value)} />`:($(),n),i=t=>n=>{let o=n.currentTarget;$().then(({runCommand:s})=>s(t,o))};var k=({look:t,kind:n,action:o,children:s})=>e`<div class="banner" role="alert" data-look=${t} data-banner=${n}>
    <${R} look=${t} />
    <p>${s}</p>
    ${o}
  </div>`;function ft(){let t=u.value;if(t==="lost"){let o=e`<button class="button" onClick=${g}>Try now</button>`;return e`<${k} look="stale" kind=${t} action=${o}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`}if(t==="signed-out"){let o=e`<a class="button" href="/login">Log in</a>`;return e`<${k} look="stale" kind=${t} action=${o}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`}if(t!=="unknown-store")return null;let n=e`<a class="button" href="/?all">All stores</a>`;return e`<${k} look="stale" kind=${t} action=${n}>
    <b>The server no longer serves this store.</b>
  <//>`}var vt=({currentTarget:t})=>ut(t,async()=>{let{restored:n}=await z("restore",{name:"latest"});ct(`Restored the store, with ${q(n.tasks,"task")} and its history.`)});function ht({problem:t}){let n=a.can_administer,o=n&&e`<button class="button" onClick=${vt}>Restore</button>`;return e`<${k} look="invalid" kind="wiped" action=${o}>
    <b>${t.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${n?"Restoring keeps anything done since.":"An administrator can restore it."}
  <//>`}function kt(){let t=f.value.find(({restorable:bt})=>bt);if(t)return e`<${ht} problem=${t} />`;let[n]=f.value;if(!n)return null;let o=v.value,s=e`<a class="button" ...${A({side:"attention"},[])}>
    ${o>1?`Review ${q(o,"problem")}`:"Review"}
  </a>`,p=n.file&&!n.message.includes(n.file)&&n.file;return e`<${k} look="invalid" kind="problems" action=${s}>
    ${p&&e`<code>${p}</code>${" "}`}<b>${n.message.replace(/\.?$/,".")}</b>
    ${D(` ${n.remedy}`)}
  <//>`}var x=()=>e`<${ft} /><${kt} />`;var gt={connecting:"Connecting",live:"Live",lost:"Reconnecting","signed-out":"Signed out","unknown-store":"Not served",unreadable:"Cannot be read"};function wt(){let t=u.value==="live"&&y.value?"unreadable":u.value,n=t==="live"&&j.value?"Replaying":gt[t];return e`<span class="connection" role="status" data-connection=${t}>
    <span class="label">${n}</span>
  </span>`}var yt=()=>e`<nav class="tabs" aria-label="Views">
    ${tt.map(t=>e`<a
          class="button quiet"
          aria-current=${d.value===t?"page":null}
          ...${A(nt(t))}
        >
          <${r} name=${t} /><span class="label">${M(t)}</span>
        </a>`)}
  </nav>`;function Ct(){let{items:t}=T(X),n=t.length+v.value,o=v.value>0||t.some(p=>p.state!=="held"&&!p.stale&&!p.request),s=S.value==="attention"&&!h.value.length;return e`<button class="button quiet" aria-pressed=${s} onClick=${i("attention")}>
    <${r} name="bell" /><span class="label">Needs attention</span>
    ${n>0&&e`<span class="badge" data-look=${o?"failed":"held"}>${b(n)}</span>`}
  </button>`}function P(){return e`<header class="header">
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
    ${a.store&&e`<${yt} />`}
    <span class="spacer"></span>
    ${(a.store?!m:a.read_only)&&e`<span class="tag">Read-only</span>`}
    <${wt} />
    ${a.store&&e`<${Ct} />`}
    ${a.store&&m&&e`<button class="button primary" disabled=${!U.value} onClick=${i("create")}>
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
  </header>`}var Tt=[...new Set([...C("running"),...C("ready"),...C("attention"),...J])],St=["in_progress","ready","blocked","completed"];function At({look:t}){let[n,o]=[Q(N.value,t),st("state",t)];return!n&&!o&&!St.includes(t)?null:e`<button
    class="button quiet count"
    data-count=${t}
    title=${I[t].word}
    aria-pressed=${o}
    onClick=${()=>W("state",t)}
  >
    <${R} look=${t} /><b>${b(n)}</b
    ><span class="label">${I[t].word.toLowerCase()}</span>
  </button>`}function Rt(){let t=({currentTarget:n})=>et({q:n.value},{replace:!!E.value});return e`<label class="search">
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
  </label>`}function It({keep:t}){let n=T(t).items.length;return e`${at.value.map(({facet:o,value:s})=>o!=="state"&&e`<button
          class="button chip"
          aria-label=${`Remove filter ${o} ${s}`}
          onClick=${()=>W(o,s)}
        >
          <span class="faint">${o}</span><span class="clip">${it(o,s)}</span
          ><${r} name="close" />
        </button>`)}
    <span class="faint found" role="status">${b(n)} found</span>
    <button class="button quiet" onClick=${rt}>Clear</button>`}function mt(){return e`<section class="toolbar" aria-label="Filter and counts" data-view=${d.value}>
    <div class="filters">
      <${Rt} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${i("filter")}>
        <${r} name="filter" /><span class="label">Filter</span>
      </button>
      ${L.value&&e`<${It} keep=${L.value} />`}
    </div>
    ${l.value&&e`<div class="counts">${Tt.map(t=>e`<${At} look=${t} />`)}</div>
        <${pt} counts=${N.value} />`}
  </section>`}var dt=e`<div class="side"></div>`,qt=c(t=>t.Panel,dt),Nt=c(t=>t.Attention,dt),Bt={board:c(t=>t.Board),table:c(t=>t.Table),timeline:c(t=>t.Timeline),insights:c(t=>t.Insights)},Ot=c(t=>t.Replay),Et=c(t=>t.Home),Lt=H(()=>Y.value>0&&B().size===0);function Wt(){return O.value?e`<div class="blank"><h2>No tasks at this moment</h2></div>`:y.value?e`<div class="blank">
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
  </div>`}function _t(){let t=d.value,n=Lt.value&&t!=="timeline";return e`<main class="main-view" aria-busy=${!l.value}>
    <${lt} shown=${t==="graph"&&!n} later=${$} />
    ${!l.value&&e`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${l.value&&(n?e`<${Wt} />`:t!=="graph"&&e`<${Bt[t]} />`)}
    ${O.value&&l.value&&e`<${Ot} />`}
  </main>`}function xt(){return l.value?h.value.length?e`<${qt} />`:S.value==="attention"?e`<${Nt} />`:null:null}function Pt(){V(()=>{let t=l.value&&K(h.value.at(-1)??""),n=[t&&t.subject,w.value?.title,"Taskweb"];document.title=n.filter(Boolean).join(" \xB7 ")})}function $t(){return Pt(),a.store?e`<${P} /><${mt} /><${x} />
    <div class="workspace"><${_t} /><${xt} /></div>`:e`<${P} /><${x} /><${Et} />`}var Ft=1500;ot();a.store||(u.value="live");Z();F(e`<${$t} />`,document.getElementById("app"));var Gt=new Promise(t=>{if(!document.querySelector(".graph"))return t(void 0);setTimeout(t,Ft),new PerformanceObserver((n,o)=>t(o.disconnect())).observe({type:"mark"})});Gt.then(g).then($);export{B as tasks};
