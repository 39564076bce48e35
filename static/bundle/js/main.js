//# allFunctionsCalledOnLoad
/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$a as bt,Aa as ut,Ba as D,Ca as pt,D as Q,Da as mt,Ea as i,Fa as B,G as X,H as tt,I as E,K as et,Kb as gt,Na as T,Nb as wt,Oa as C,Ob as yt,Pa as dt,R as A,T as p,U as u,V as m,W as R,X as L,Xa as $t,Xb as Tt,Y as w,Yb as Ct,Z as y,_ as $,_b as St,a as G,aa as nt,ca as d,cb as I,da as ot,db as ft,ea as O,fb as ht,ga as at,i as Y,j,ka as st,l as Z,la as rt,m as r,na as b,o as S,oa as f,ob as vt,pa as h,qa as x,r as J,ra as it,rb as kt,s as K,ta as lt,u as e,ua as _,v as P,vb as H,w as W,xa as F,ya as ct,za as U}from"./chunk.js";var N=Y(null),v=async()=>N.peek()??(N.value=await import("./later.js")),c=(t,n=null)=>()=>N.value?e`<${t(N.value)} />`:(v(),n),l=t=>n=>{let o=n.currentTarget;v().then(({runCommand:s})=>s(t,o))};var At=`${S(r.store??"")}/plan`,qt=2e3,k=({look:t,kind:n,action:o,children:s})=>e`<div class="banner" role="alert" data-look=${t} data-banner=${n}>
    <${B} look=${t} />
    <p>${s}</p>
    ${o}
  </div>`;function Pt(){let t=p.value;if(t==="lost"){let o=e`<button class="button" onClick=${A}>Try now</button>`;return e`<${k} look="stale" kind=${t} action=${o}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`}if(t==="signed-out"){let o=e`<a class="button" href="/login">Log in</a>`;return e`<${k} look="stale" kind=${t} action=${o}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`}if(t!=="unknown-store")return null;let n=e`<a class="button" href="/?all">All stores</a>`;return e`<${k} look="stale" kind=${t} action=${n}>
    <b>The server no longer serves this store.</b>
  <//>`}var Wt=({currentTarget:t})=>H(t,async()=>{let{restored:n}=(await gt("restore",{name:"latest"})).result;kt(`Restored the store, with ${C(n.tasks,"task")} and its history.`)});function Et({problem:t}){let n=r.can_administer,o=n&&e`<button class="button" onClick=${Wt}>Restore</button>`;return e`<${k} look="invalid" kind="wiped" action=${o}>
    <b>${t.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${n?"Restoring keeps anything done since.":"An administrator can restore it."}
  <//>`}function Rt(){let t=w.value.find(({restorable:g})=>g);if(t)return e`<${Et} problem=${t} />`;let[n]=w.value;if(!n)return null;let o=y.value,s=e`<a class="button" ...${_({side:"attention"},[])}>
    ${o>1?`Review ${C(o,"problem")}`:"Review"}
  </a>`,a=n.file&&!n.message.includes(n.file)&&n.file;return e`<${k} look="invalid" kind="problems" action=${s}>
    ${a&&e`<code>${a}</code>${" "}`}<b>${n.message.replace(/\.?$/,".")}</b>
    ${P(` ${Ct(n)}`)}
  <//>`}var Lt=({currentTarget:t})=>H(t,async()=>{let{result:n}=await K(`${At}/copy`);location.assign(S(n.store))});function Ot({plan:{tool:t,file:n,archived:o}}){let s=()=>J(At),{data:a}=bt(s,[R.value],qt);if($.value&&a?.archived_as){let q=e`<a class="button" href=${S(a.archived_as)}>Open it there</a>`;return e`<${k} look="completed" kind="archived" action=${q}>
      <b>${t} has moved this plan to its archive.</b>
    <//>`}let g=`Copies the tasks into the store of ${a?.copy_to}, where agents can claim them`;return e`<div class="plan-source" role="note">
      <p>
        ${`This follows the ${o?"archived ":""}${t} plan in `}<code>${n}</code>
      </p>
      ${a?.copy_to&&e`<button class="button" title=${g} onClick=${Lt}>
          <span>Copy <span class="wide">to a store </span>for agents</span>
        </button>`}
      ${a?.saved_at&&e`<details>
          <summary>
            The file may be behind. It was written <${yt} time=${a.saved_at} />.
          </summary>
          ${P(a.advice??"")}
        </details>`}
    </div>
    <${St} /><${Rt} />`}function M(){let t=m.value?.plan;return e`<${Pt} />
    ${t?e`<${Ot} plan=${t} />`:e`<${Rt} />`}`}var xt={connecting:"Connecting",live:"Live",lost:"Reconnecting","signed-out":"Signed out","unknown-store":"Not served",unreadable:"Cannot be read"};function Ft(){let t=p.value==="live"&&$.value?"unreadable":p.value,n=t==="live"&&nt.value?"Replaying":xt[t];return e`<span class="connection" role="status" data-connection=${t}>
    <span class="label">${n}</span>
  </span>`}var Ut=()=>e`<nav class="tabs" aria-label="Views">
    ${rt.map(t=>e`<a
          class="button quiet"
          aria-current=${b.value===t?"page":null}
          ...${_(lt(t))}
        >
          <${i} name=${t} /><span class="label">${dt(t)}</span>
        </a>`)}
  </nav>`;function Dt(){let t=ht(),n=ft.value??[];if(!n.length&&!t)return null;let o=n.filter(({state:Nt})=>Nt==="paused").length,s=C(n.length,"runner"),a=o===n.length?"":`${o} `,g=t?"No runner":o?`${s}, ${a}paused`:s,q=h.value==="runners"&&!f.value.length;return e`<button
    class="button quiet runners-button"
    aria-pressed=${q}
    data-look=${t?"blocked":o?"held":"in_progress"}
    onClick=${l("runners")}
  >
    <${i} name="runner" /><span class="label">${g}</span>
  </button>`}function Ht(){let{items:t}=I(et),n=t.length+y.value,o=y.value>0||t.some(a=>a.state!=="held"&&!a.stale&&!a.request),s=h.value==="attention"&&!f.value.length;return e`<button class="button quiet" aria-pressed=${s} onClick=${l("attention")}>
    <${i} name="bell" /><span class="label">Needs attention</span>
    ${n>0&&e`<span class="badge" data-look=${o?"failed":"held"}>${T(n)}</span>`}
  </button>`}function V(){return e`<header class="header">
    <a class="brand" href="/?all" aria-label="Taskweb: all stores"><${i} name="graph" /></a>
    <h1>
      ${r.store?e`<button
              class="button quiet switcher"
              aria-haspopup="dialog"
              title="Switch store"
              onClick=${l("stores")}
            >
              <span class="clip">${m.value?.title??r.store}</span><${i} name="down" />
            </button>`:"Taskweb"}
    </h1>
    ${r.store&&e`<${Ut} />`}
    <span class="spacer"></span>
    ${r.store&&e`<${Dt} />`}
    ${(r.store?!d:r.read_only)&&e`<span class="tag">Read-only</span>`}
    <${Ft} />
    ${r.store&&e`<${Ht} />`}
    ${r.store&&d&&e`<button class="button primary" disabled=${!ot.value} onClick=${l("create")}>
        <${i} name="plus" /><span class="label">New task</span>
      </button>`}
    <button
      class="button quiet square"
      aria-label="Menu"
      aria-haspopup="dialog"
      onClick=${l("menu")}
    >
      <${i} name="more" />
    </button>
  </header>`}var Mt=["in_progress","ready","blocked","completed"];function _t({look:t}){let[n,o]=[Q(L.value,t),ut("state",t)];if(!n&&!o&&!Mt.includes(t))return null;let{word:s}=W[t],a=W[t].part_of;return e`<button
    class="button quiet count"
    data-count=${t}
    data-part-of=${a}
    title=${a?`${s}, and also counted as ${E(a,n)}`:s}
    aria-pressed=${o}
    onClick=${()=>D("state",t)}
  >
    <${B} look=${t} /><b>${T(n)}</b
    ><span class="label">${E(t,n)}</span>
  </button>`}function Vt({look:t}){let n=tt(t);return e`<${_t} look=${t} />${n&&e`<${_t} look=${n} />`}`}function zt(){let t=({currentTarget:n})=>it({q:n.value},{replace:!!F.value});return e`<label class="search">
    <${i} name="search" />
    <input
      type="search"
      aria-label="Search tasks"
      placeholder="Search"
      autocomplete="off"
      value=${F.value??""}
      onInput=${t}
    />
    <kbd aria-hidden="true">/</kbd>
  </label>`}function Gt({keep:t}){let n=I(t).items.length;return e`${ct.value.map(({facet:o,value:s})=>o!=="state"&&e`<button
          class="button chip"
          aria-label=${`Remove filter ${o} ${s}`}
          onClick=${()=>D(o,s)}
        >
          <span class="faint">${o}</span><span class="clip">${mt(o,s)}</span
          ><${i} name="close" />
        </button>`)}
    <span class="faint found" role="status">${T(n)} found</span>
    <button class="button quiet" onClick=${pt}>Clear</button>`}function Bt(){return e`<section class="toolbar" aria-label="Filter and counts" data-view=${b.value}>
    <div class="filters">
      <${zt} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${l("filter")}>
        <${i} name="filter" /><span class="label">Filter</span>
      </button>
      ${U.value&&e`<${Gt} keep=${U.value} />`}
    </div>
    ${u.value&&e`<div class="counts">
          ${X.map(t=>e`<${Vt} look=${t} />`)}
        </div>
        <${Tt} counts=${L.value} />`}
  </section>`}var z=e`<div class="side"></div>`,Yt=c(t=>t.Panel,z),jt=c(t=>t.Attention,z),Zt=c(t=>t.Runners,z),Jt={board:c(t=>t.Board),table:c(t=>t.Table),timeline:c(t=>t.Timeline),insights:c(t=>t.Insights)},Kt=c(t=>t.Replay),Qt=c(t=>t.AwayBanner),Xt=c(t=>t.Home),te=j(()=>R.value>0&&O().size===0);function ee(){return x.value?e`<div class="blank"><h2>No tasks at this moment</h2></div>`:$.value?e`<div class="blank">
      <h2>The store cannot be read</h2>
      <p>Its tasks appear here as soon as it can.</p>
    </div>`:w.value.length?e`<div class="blank">
      <h2>No tasks can be shown</h2>
      <p>The message above says why, and what to do.</p>
    </div>`:m.value?.plan?e`<div class="blank">
      <h2>No tasks yet</h2>
      <p>They appear here the moment that the plan has any.</p>
    </div>`:e`<div class="blank">
    <h2>No tasks yet</h2>
    <p>Tasks appear here the moment that anything writes them to this store.</p>
    ${d&&e`<pre><code>${r.command} add "Write the first task"</code></pre>`}
    <div class="row wrap">
      ${d&&e`<button class="button primary" onClick=${l("create")}>Create a task</button>`}
      ${d&&e`<button class="button" onClick=${l("import")}>Import a plan</button>`}
      <button class="button" onClick=${l("replay")}>Replay its history</button>
    </div>
  </div>`}function ne(){let t=b.value,n=te.value&&t!=="timeline";return e`<main class="main-view" aria-busy=${!u.value}>
    <${vt} shown=${t==="graph"&&!n} later=${v} />
    ${!u.value&&e`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${u.value&&(n?e`<${ee} />`:t!=="graph"&&e`<${Jt[t]} />`)}
    ${x.value&&u.value&&e`<${Kt} />`}
  </main>`}function oe(){return u.value?f.value.length?e`<${Yt} />`:h.value==="runners"?e`<${Zt} />`:h.value==="attention"?e`<${jt} />`:null:null}function ae(){Z(()=>{let t=u.value&&at(f.value.at(-1)??""),n=[t&&$t(t.subject),m.value?.title,"Taskweb"];document.title=n.filter(Boolean).join(" \xB7 ")})}function It(){return ae(),r.store?e`<${V} /><${Bt} /><${M} /><${Qt} />
    <div class="workspace"><${ne} /><${oe} /></div>`:e`<${V} /><${M} /><${Xt} />`}var se=1500;wt();r.store||(p.value="live");st();G(e`<${It} />`,document.getElementById("app"));var re=new Promise(t=>{if(!document.querySelector(".graph"))return t(void 0);setTimeout(t,se),new PerformanceObserver((n,o)=>t(o.disconnect())).observe({type:"mark"})});re.then(A).then(v);export{O as tasks};
