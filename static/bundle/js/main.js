//# allFunctionsCalledOnLoad
/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as tt,Aa as lt,Ab as ft,Ba as F,Bb as ht,Ca as ct,D as J,Da as ut,Ea as i,Fa as A,G as K,H as Q,I as B,K as X,Kb as vt,Mb as kt,Oa as y,P as T,Pa as U,Qa as pt,R as p,S as c,U as m,V as C,W as E,X as v,Xa as R,Y as k,Z as $,Za as mt,a as V,ba as d,bb as dt,ca as et,da as L,eb as $t,fa as ot,i as z,ib as D,j as G,ka as nt,l as Y,la as at,m as r,na as b,o as w,oa as g,pa as S,q as j,qa as W,r as Z,ra as st,t as e,ta as rt,u as P,ua as _,v as q,xa as O,xb as bt,ya as it,za as x}from"./chunk.js";var I=z(null),f=async()=>I.peek()??(I.value=await import("./later.js")),u=(t,o=null)=>()=>I.value?e`<${t(I.value)} />`:(f(),o),l=t=>o=>{let n=o.currentTarget;f().then(({runCommand:s})=>s(t,n))};var gt=`${w(r.store??"")}/plan`,At=2e3,h=({look:t,kind:o,action:n,children:s})=>e`<div class="banner" role="alert" data-look=${t} data-banner=${o}>
    <${A} look=${t} />
    <p>${s}</p>
    ${n}
  </div>`;function Rt(){let t=p.value;if(t==="lost"){let n=e`<button class="button" onClick=${T}>Try now</button>`;return e`<${h} look="stale" kind=${t} action=${n}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`}if(t==="signed-out"){let n=e`<a class="button" href="/login">Log in</a>`;return e`<${h} look="stale" kind=${t} action=${n}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`}if(t!=="unknown-store")return null;let o=e`<a class="button" href="/?all">All stores</a>`;return e`<${h} look="stale" kind=${t} action=${o}>
    <b>The server no longer serves this store.</b>
  <//>`}var It=({currentTarget:t})=>D(t,async()=>{let{restored:o}=(await bt("restore",{name:"latest"})).result;$t(`Restored the store, with ${U(o.tasks,"task")} and its history.`)});function Nt({problem:t}){let o=r.can_administer,n=o&&e`<button class="button" onClick=${It}>Restore</button>`;return e`<${h} look="invalid" kind="wiped" action=${n}>
    <b>${t.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${o?"Restoring keeps anything done since.":"An administrator can restore it."}
  <//>`}function yt(){let t=v.value.find(({restorable:N})=>N);if(t)return e`<${Nt} problem=${t} />`;let[o]=v.value;if(!o)return null;let n=k.value,s=e`<a class="button" ...${_({side:"attention"},[])}>
    ${n>1?`Review ${U(n,"problem")}`:"Review"}
  </a>`,a=o.file&&!o.message.includes(o.file)&&o.file;return e`<${h} look="invalid" kind="problems" action=${s}>
    ${a&&e`<code>${a}</code>${" "}`}<b>${o.message.replace(/\.?$/,".")}</b>
    ${P(` ${o.remedy}`)}
  <//>`}var Pt=({currentTarget:t})=>D(t,async()=>{let{result:o}=await Z(`${gt}/copy`);location.assign(w(o.store))});function qt({plan:{tool:t,file:o,archived:n}}){let s=()=>j(gt),{data:a}=mt(s,[C.value],At);if($.value&&a?.archived_as){let _t=e`<a class="button" href=${w(a.archived_as)}>Open it there</a>`;return e`<${h} look="completed" kind="archived" action=${_t}>
      <b>${t} has moved this plan to its archive.</b>
    <//>`}let N=`Copies the tasks into the store of ${a?.copy_to}, where agents can claim them`;return e`<div class="plan-source" role="note">
      <p>
        ${`This follows the ${n?"archived ":""}${t} plan in `}<code>${o}</code>
      </p>
      ${a?.copy_to&&e`<button class="button" title=${N} onClick=${Pt}>
          <span>Copy <span class="wide">to a store </span>for agents</span>
        </button>`}
      ${a?.saved_at&&e`<details>
          <summary>
            The file may be behind. It was written <${ht} time=${a.saved_at} />.
          </summary>
          ${P(a.advice??"")}
        </details>`}
    </div>
    <${kt} /><${yt} />`}function H(){let t=m.value?.plan;return e`<${Rt} />
    ${t?e`<${qt} plan=${t} />`:e`<${yt} />`}`}var Bt={connecting:"Connecting",live:"Live",lost:"Reconnecting","signed-out":"Signed out","unknown-store":"Not served",unreadable:"Cannot be read"};function Et(){let t=p.value==="live"&&$.value?"unreadable":p.value,o=t==="live"&&tt.value?"Replaying":Bt[t];return e`<span class="connection" role="status" data-connection=${t}>
    <span class="label">${o}</span>
  </span>`}var Lt=()=>e`<nav class="tabs" aria-label="Views">
    ${at.map(t=>e`<a
          class="button quiet"
          aria-current=${b.value===t?"page":null}
          ...${_(rt(t))}
        >
          <${i} name=${t} /><span class="label">${pt(t)}</span>
        </a>`)}
  </nav>`;function Wt(){let{items:t}=R(X),o=t.length+k.value,n=k.value>0||t.some(a=>a.state!=="held"&&!a.stale&&!a.request),s=S.value==="attention"&&!g.value.length;return e`<button class="button quiet" aria-pressed=${s} onClick=${l("attention")}>
    <${i} name="bell" /><span class="label">Needs attention</span>
    ${o>0&&e`<span class="badge" data-look=${n?"failed":"held"}>${y(o)}</span>`}
  </button>`}function M(){return e`<header class="header">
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
    ${r.store&&e`<${Lt} />`}
    <span class="spacer"></span>
    ${(r.store?!d:r.read_only)&&e`<span class="tag">Read-only</span>`}
    <${Et} />
    ${r.store&&e`<${Wt} />`}
    ${r.store&&d&&e`<button class="button primary" disabled=${!et.value} onClick=${l("create")}>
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
  </header>`}var Ot=["in_progress","ready","blocked","completed"];function wt({look:t}){let[o,n]=[J(E.value,t),lt("state",t)];if(!o&&!n&&!Ot.includes(t))return null;let{word:s}=q[t],a=q[t].part_of;return e`<button
    class="button quiet count"
    data-count=${t}
    data-part-of=${a}
    title=${a?`${s}, and also counted as ${B(a,o)}`:s}
    aria-pressed=${n}
    onClick=${()=>F("state",t)}
  >
    <${A} look=${t} /><b>${y(o)}</b
    ><span class="label">${B(t,o)}</span>
  </button>`}function xt({look:t}){let o=Q(t);return e`<${wt} look=${t} />${o&&e`<${wt} look=${o} />`}`}function Ft(){let t=({currentTarget:o})=>st({q:o.value},{replace:!!O.value});return e`<label class="search">
    <${i} name="search" />
    <input
      type="search"
      aria-label="Search tasks"
      placeholder="Search"
      autocomplete="off"
      value=${O.value??""}
      onInput=${t}
    />
    <kbd aria-hidden="true">/</kbd>
  </label>`}function Ut({keep:t}){let o=R(t).items.length;return e`${it.value.map(({facet:n,value:s})=>n!=="state"&&e`<button
          class="button chip"
          aria-label=${`Remove filter ${n} ${s}`}
          onClick=${()=>F(n,s)}
        >
          <span class="faint">${n}</span><span class="clip">${ut(n,s)}</span
          ><${i} name="close" />
        </button>`)}
    <span class="faint found" role="status">${y(o)} found</span>
    <button class="button quiet" onClick=${ct}>Clear</button>`}function Tt(){return e`<section class="toolbar" aria-label="Filter and counts" data-view=${b.value}>
    <div class="filters">
      <${Ft} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${l("filter")}>
        <${i} name="filter" /><span class="label">Filter</span>
      </button>
      ${x.value&&e`<${Ut} keep=${x.value} />`}
    </div>
    ${c.value&&e`<div class="counts">
          ${K.map(t=>e`<${xt} look=${t} />`)}
        </div>
        <${vt} counts=${E.value} />`}
  </section>`}var Ct=e`<div class="side"></div>`,Dt=u(t=>t.Panel,Ct),Ht=u(t=>t.Attention,Ct),Mt={board:u(t=>t.Board),table:u(t=>t.Table),timeline:u(t=>t.Timeline),insights:u(t=>t.Insights)},Vt=u(t=>t.Replay),zt=u(t=>t.Home),Gt=G(()=>C.value>0&&L().size===0);function Yt(){return W.value?e`<div class="blank"><h2>No tasks at this moment</h2></div>`:$.value?e`<div class="blank">
      <h2>The store cannot be read</h2>
      <p>Its tasks appear here as soon as it can.</p>
    </div>`:v.value.length?e`<div class="blank">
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
  </div>`}function jt(){let t=b.value,o=Gt.value&&t!=="timeline";return e`<main class="main-view" aria-busy=${!c.value}>
    <${dt} shown=${t==="graph"&&!o} later=${f} />
    ${!c.value&&e`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${c.value&&(o?e`<${Yt} />`:t!=="graph"&&e`<${Mt[t]} />`)}
    ${W.value&&c.value&&e`<${Vt} />`}
  </main>`}function Zt(){return c.value?g.value.length?e`<${Dt} />`:S.value==="attention"?e`<${Ht} />`:null:null}function Jt(){Y(()=>{let t=c.value&&ot(g.value.at(-1)??""),o=[t&&t.subject,m.value?.title,"Taskweb"];document.title=o.filter(Boolean).join(" \xB7 ")})}function St(){return Jt(),r.store?e`<${M} /><${Tt} /><${H} />
    <div class="workspace"><${jt} /><${Zt} /></div>`:e`<${M} /><${H} /><${zt} />`}var Kt=1500;ft();r.store||(p.value="live");nt();V(e`<${St} />`,document.getElementById("app"));var Qt=new Promise(t=>{if(!document.querySelector(".graph"))return t(void 0);setTimeout(t,Kt),new PerformanceObserver((o,n)=>t(n.disconnect())).observe({type:"mark"})});Qt.then(T).then(f);export{L as tasks};
