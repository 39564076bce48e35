//# allFunctionsCalledOnLoad
/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$b as St,Aa as U,Ba as ut,Ca as D,D as Q,Da as pt,Ea as mt,Fa as i,G as X,Ga as I,H as tt,I as E,K as et,Lb as gt,Oa as C,Ob as wt,Pa as S,Pb as yt,Qa as dt,R,T as m,U as p,V as d,W as _,X as L,Y as y,Ya as $t,Yb as Tt,Z as T,Zb as Ct,_ as b,a as G,aa as nt,ab as bt,ca as $,da as ot,db as N,ea as O,eb as ft,ga as at,gb as ht,i as Y,j,l as Z,la as st,m as r,ma as rt,o as A,oa as f,pa as h,pb as vt,qa as v,r as J,ra as x,s as K,sa as it,sb as kt,u as e,ua as lt,v as P,va as B,w as W,wb as H,ya as F,za as ct}from"./chunk.js";var k=Y(null),g=async()=>k.peek()??(k.value=await import("./later.js")),c=(t,n=null)=>()=>k.value?e`<${t(k.value)} />`:(g(),n),At=t=>()=>k.value&&e`<${t(k.value)} />`,l=t=>n=>{let o=n.currentTarget;g().then(({runCommand:a})=>a(t,o))};var Rt=`${A(r.store??"")}/plan`,Pt=2e3,w=({look:t,kind:n,action:o,children:a})=>e`<div class="banner" role="alert" data-look=${t} data-banner=${n}>
    <${I} look=${t} />
    <p>${a}</p>
    ${o}
  </div>`;function Wt(){let t=m.value;if(t==="lost"){let o=e`<button class="button" onClick=${R}>Try now</button>`;return e`<${w} look="stale" kind=${t} action=${o}>
      <b>The server is not answering.</b> What you see may be out of date. The page catches up by
      itself once <code>taskweb serve</code> is running.
    <//>`}if(t==="signed-out"){let o=e`<a class="button" href="/login">Log in</a>`;return e`<${w} look="stale" kind=${t} action=${o}>
      <b>Your login has ended.</b> Open the link that <code>taskweb serve</code> printed.
    <//>`}if(t!=="unknown-store")return null;let n=e`<a class="button" href="/?all">All stores</a>`;return e`<${w} look="stale" kind=${t} action=${n}>
    <b>The server no longer serves this store.</b>
  <//>`}var Et=({currentTarget:t})=>H(t,async()=>{let{restored:n}=(await gt("restore",{name:"latest"})).result;kt(`Restored the store, with ${S(n.tasks,"task")} and its history.`)});function Lt({problem:t}){let n=r.can_administer,o=n&&e`<button class="button" onClick=${Et}>Restore</button>`;return e`<${w} look="invalid" kind="wiped" action=${o}>
    <b>${t.message}</b> Git’s folder has a copy of the tasks and their history.${" "}
    ${n?"Restoring keeps anything done since.":"An administrator can restore it."}
  <//>`}function _t(){let t=y.value.find(({restorable:u})=>u);if(t)return e`<${Lt} problem=${t} />`;let[n]=y.value;if(!n)return null;let o=T.value,a=e`<a class="button" ...${B({side:"attention"},[])}>
    ${o>1?`Review ${S(o,"problem")}`:"Review"}
  </a>`,s=n.file&&!n.message.includes(n.file)&&n.file;return e`<${w} look="invalid" kind="problems" action=${a}>
    ${s&&e`<code>${s}</code>${" "}`}<b>${n.message.replace(/\.?$/,".")}</b>
    ${P(` ${Ct(n)}`)}
  <//>`}var Ot=({currentTarget:t})=>H(t,async()=>{let{result:n}=await K(`${Rt}/copy`);location.assign(A(n.store))});function xt({plan:{tool:t,file:n,archived:o}}){let a=()=>J(Rt),{data:s}=bt(a,[_.value],Pt);if(b.value&&s?.archived_as){let q=e`<a class="button" href=${A(s.archived_as)}>Open it there</a>`;return e`<${w} look="completed" kind="archived" action=${q}>
      <b>${t} has moved this plan to its archive.</b>
    <//>`}let u=`Copies the tasks into the store of ${s?.copy_to}, where agents can claim them`;return e`<div class="plan-source" role="note">
      <p>
        ${`This follows the ${o?"archived ":""}${t} plan in `}<code>${n}</code>
      </p>
      ${s?.copy_to&&e`<button class="button" title=${u} onClick=${Ot}>
          <span>Copy <span class="wide">to a store </span>for agents</span>
        </button>`}
      ${s?.saved_at&&e`<details>
          <summary>
            The file may be behind. It was written <${yt} time=${s.saved_at} />.
          </summary>
          ${P(s.advice??"")}
        </details>`}
    </div>
    <${St} /><${_t} />`}function M(){let t=d.value?.plan;return e`<${Wt} />
    ${t?e`<${xt} plan=${t} />`:e`<${_t} />`}`}var Ft={connecting:"Connecting",live:"Live",lost:"Reconnecting","signed-out":"Signed out","unknown-store":"Not served",unreadable:"Cannot be read"};function Ut(){let t=m.value==="live"&&b.value?"unreadable":m.value,n=t==="live"&&nt.value?"Replaying":Ft[t];return e`<span class="connection" role="status" data-connection=${t}>
    <span class="label">${n}</span>
  </span>`}var Dt=()=>e`<nav class="tabs" aria-label="Views">
    ${rt.map(t=>e`<a
          class="button quiet"
          aria-current=${f.value===t?"page":null}
          ...${B(lt(t))}
        >
          <${i} name=${t} /><span class="label">${dt(t)}</span>
        </a>`)}
  </nav>`;function Ht(){let t=ht(),n=ft.value??[];if(!n.length&&!t)return null;let o=n.filter(({state:qt})=>qt==="paused").length,a=S(n.length,"runner"),s=o===n.length?"":`${o} `,u=t?"No runner":o?`${a}, ${s}paused`:a,q=v.value==="runners"&&!h.value.length;return e`<button
    class="button quiet runners-button"
    aria-pressed=${q}
    data-look=${t?"blocked":o?"held":"in_progress"}
    onClick=${l("runners")}
  >
    <${i} name="runner" /><span class="label">${u}</span>
  </button>`}function Mt(){let{items:t}=N(et),n=t.length+T.value,o=T.value>0||t.some(s=>s.state!=="held"&&!s.stale&&!s.request),a=v.value==="attention"&&!h.value.length;return e`<button class="button quiet" aria-pressed=${a} onClick=${l("attention")}>
    <${i} name="bell" /><span class="label">Needs attention</span>
    ${n>0&&e`<span class="badge" data-look=${o?"failed":"held"}>${C(n)}</span>`}
  </button>`}function V(){return e`<header class="header">
    <a class="brand" href="/?all" aria-label="Taskweb: all stores"><${i} name="graph" /></a>
    <h1>
      ${r.store?e`<button
              class="button quiet switcher"
              aria-haspopup="dialog"
              title="Switch store"
              onClick=${l("stores")}
            >
              <span class="clip">${d.value?.title??r.store}</span><${i} name="down" />
            </button>`:"Taskweb"}
    </h1>
    ${r.store&&e`<${Dt} />`}
    <span class="spacer"></span>
    ${r.store&&e`<${Ht} />`}
    ${(r.store?!$:r.read_only)&&e`<span class="tag">Read-only</span>`}
    <${Ut} />
    ${r.store&&e`<${Mt} />`}
    ${r.store&&$&&e`<button class="button primary" disabled=${!ot.value} onClick=${l("create")}>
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
  </header>`}var Vt=["in_progress","ready","blocked","completed"];function Bt({look:t}){let[n,o]=[Q(L.value,t),ut("state",t)];if(!n&&!o&&!Vt.includes(t))return null;let{word:a,group:s}=W[t],u=W[t].part_of;return e`<button
    class="button quiet count"
    data-count=${t}
    data-group=${s}
    data-part-of=${u}
    title=${u?`${a}, and also counted as ${E(u,n)}`:a}
    aria-pressed=${o}
    onClick=${()=>D("state",t)}
  >
    <${I} look=${t} /><b>${C(n)}</b
    ><span class="label">${E(t,n)}</span>
  </button>`}function zt({look:t}){let n=tt(t);return e`<${Bt} look=${t} />${n&&e`<${Bt} look=${n} />`}`}function Gt(){let t=({currentTarget:n})=>it({q:n.value},{replace:!!F.value});return e`<label class="search">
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
  </label>`}function Yt({keep:t}){let n=N(t).items.length;return e`${ct.value.map(({facet:o,value:a})=>o!=="state"&&e`<button
          class="button chip"
          aria-label=${`Remove filter ${o} ${a}`}
          onClick=${()=>D(o,a)}
        >
          <span class="faint">${o}</span><span class="clip">${mt(o,a)}</span
          ><${i} name="close" />
        </button>`)}
    <span class="faint found" role="status">${C(n)} found</span>
    <button class="button quiet" onClick=${pt}>Clear</button>`}function It(){return e`<section class="toolbar" aria-label="Filter and counts" data-view=${f.value}>
    <div class="filters">
      <${Gt} />
      <button class="button quiet" aria-haspopup="dialog" onClick=${l("filter")}>
        <${i} name="filter" /><span class="label">Filter</span>
      </button>
      ${U.value&&e`<${Yt} keep=${U.value} />`}
    </div>
    ${p.value&&e`<div class="counts">
          ${X.map(t=>e`<${zt} look=${t} />`)}
        </div>
        <${Tt} counts=${L.value} />`}
  </section>`}var z=e`<div class="side"></div>`,jt=c(t=>t.Panel,z),Zt=c(t=>t.Attention,z),Jt=c(t=>t.Runners,z),Kt={board:c(t=>t.Board),table:c(t=>t.Table),timeline:c(t=>t.Timeline),insights:c(t=>t.Insights)},Qt=c(t=>t.Replay),Xt=At(t=>t.AwayBanner),te=c(t=>t.Home),ee=j(()=>_.value>0&&O().size===0);function ne(){return x.value?e`<div class="blank"><h2>No tasks at this moment</h2></div>`:b.value?e`<div class="blank">
      <h2>The store cannot be read</h2>
      <p>Its tasks appear here as soon as it can.</p>
    </div>`:y.value.length?e`<div class="blank">
      <h2>No tasks can be shown</h2>
      <p>The message above says why, and what to do.</p>
    </div>`:d.value?.plan?e`<div class="blank">
      <h2>No tasks yet</h2>
      <p>They appear here the moment that the plan has any.</p>
    </div>`:e`<div class="blank">
    <h2>No tasks yet</h2>
    <p>Tasks appear here the moment that anything writes them to this store.</p>
    ${$&&e`<pre><code>${r.command} add "Write the first task"</code></pre>`}
    <div class="row wrap">
      ${$&&e`<button class="button primary" onClick=${l("create")}>Create a task</button>`}
      ${$&&e`<button class="button" onClick=${l("import")}>Import a plan</button>`}
      <button class="button" onClick=${l("replay")}>Replay its history</button>
    </div>
  </div>`}function oe(){let t=f.value,n=ee.value&&t!=="timeline";return e`<main class="main-view" aria-busy=${!p.value}>
    <${vt} shown=${t==="graph"&&!n} later=${g} />
    ${!p.value&&e`<div class="blank loading" role="status">Loading tasks…</div>`}
    ${p.value&&(n?e`<${ne} />`:t!=="graph"&&e`<${Kt[t]} />`)}
    ${x.value&&p.value&&e`<${Qt} />`}
  </main>`}function ae(){return p.value?h.value.length?e`<${jt} />`:v.value==="runners"?e`<${Jt} />`:v.value==="attention"?e`<${Zt} />`:null:null}function se(){Z(()=>{let t=p.value&&at(h.value.at(-1)??""),n=[t&&$t(t.subject),d.value?.title,"Taskweb"];document.title=n.filter(Boolean).join(" \xB7 ")})}function Nt(){return se(),r.store?e`<${V} /><${It} /><${M} /><${Xt} />
    <div class="workspace"><${oe} /><${ae} /></div>`:e`<${V} /><${M} /><${te} />`}var re=1500;wt();r.store||(m.value="live");st();G(e`<${Nt} />`,document.getElementById("app"));var ie=new Promise(t=>{if(!document.querySelector(".graph"))return t(void 0);setTimeout(t,re),new PerformanceObserver((n,o)=>t(o.disconnect())).observe({type:"mark"})});ie.then(R).then(g);export{O as tasks};
