/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as yt,$a as co,A as ge,Aa as vn,B as J,Ba as Se,Bb as Y,C as rn,Ca as xe,Cb as Bn,D as At,Da as kn,Db as X,E as be,Ea as O,Eb as ht,F as Ut,Fa as K,Fb as W,G as an,Ga as Sn,Gb as N,H as ln,Ha as xn,Hb as Dt,I as Kt,Ia as Tn,Ib as Pt,J as st,Ja as _n,Jb as H,K as we,Ka as lo,Kb as jn,L as pt,La as Cn,Lb as Wn,M as cn,Ma as On,N as ye,Na as En,O as un,Oa as v,Pa as E,Q as pn,Qa as rt,R as Ht,Ra as mt,Sa as Rn,T as dn,Ta as at,U as ro,Ua as g,V as Gt,Va as Te,W as Yt,Wa as An,X as Vt,Xa as kt,Y as mn,Ya as Mt,Za as R,_ as zt,_a as It,aa as Jt,ab as Ln,b as w,ba as fn,c as ct,ca as S,cb as ft,d as fe,da as q,db as Mn,e as nt,ea as ve,eb as G,f as ut,fa as dt,fb as _e,g as Qo,ga as $n,gb as $t,h as Zo,ha as ao,hb as Ce,i as Wt,ia as hn,ib as x,ja as io,jb as Zt,k as tn,kb as In,la as gn,lb as Oe,m as _,ma as ke,mb as uo,n as en,na as Lt,nb as Dn,o as ot,oa as C,ob as Pn,p as j,pa as Xt,pb as po,q as Rt,qa as Qt,qb as mo,r as on,ra as U,rb as Ee,s as P,sa as L,sb as Nn,t as a,ta as bn,tb as fo,u as so,ua as vt,ub as Fn,v as z,va as wn,vb as Re,w as $e,wa as yn,wb as qn,x as he,xb as te,y as nn,yb as $o,z as sn,za as D,zb as ee}from"./chunk.js";var ho=100,Ar=150;async function Lr(t){let e=t.trim(),o=e&&await P("list_tasks",{search:e,limit:ho});return{text:t,ids:(o.tasks??[]).map(({id:n})=>n)}}var go=({keys:t})=>a`<span class="keys">${t.split(" ").map(e=>a`<kbd>${e}</kbd>`)}</span>`,Mr=({choice:{label:t,hint:e,key:o,look:n,checked:s}})=>a`${s!==void 0&&a`<span class="tick" data-checked=${s}><${O} name="check" /></span>`}
    ${n&&a`<${K} look=${n} />`}<span class="clip">${t}</span
    ><span class="spacer"></span>
    ${e&&a`<span class="faint">${e}</span>`}${o&&a`<${go} keys=${o} />`}`;function Ir({title:t,choices:e,placeholder:o,searches:n,close:s}){let[r,i]=w(""),[l,c]=w(0),u=nt(null),{data:d}=R(()=>Lr(n?r:""),[r],Ar),p=e(r,d?.text===r?d.ids:[]).slice(0,ho),f=Math.min(l,p.length-1);fe(()=>{u.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[f,r]);let m=y=>y.checked===void 0?s(y):y.run(),$=y=>{let M={ArrowDown:1,ArrowUp:-1}[y.key];if(M)c((f+M+p.length)%p.length||0);else if(y.key==="Enter"&&p[f]&&!y.isComposing)m(p[f]);else return;y.preventDefault()},k=({currentTarget:y})=>{i(y.value),c(0)},h={autofocus:!0,"aria-activedescendant":p.length?`choice-${f}`:null};return a`<div class="picker" onKeyDown=${$}>
    ${o&&a`<input
        role="combobox"
        aria-label=${t}
        aria-expanded=${p.length>0}
        aria-controls="choices"
        autocomplete="off"
        placeholder=${o}
        onInput=${k}
        ...${h}
      />`}
    <div
      id="choices"
      role="listbox"
      aria-label=${t}
      tabindex="0"
      hidden=${!p.length}
      ref=${u}
      ...${o?{}:h}
    >
      ${p.map((y,M)=>a`${y.group!==p[M-1]?.group&&a`<div class="picker-group" aria-hidden="true">${y.group}</div>`}
            <div
              id=${`choice-${M}`}
              role="option"
              aria-selected=${M===f}
              aria-checked=${y.checked}
              onPointerMove=${()=>c(M)}
              onClick=${()=>m(y)}
            >
              <${Mr} choice=${y} />
            </div>`)}
    </div>
    ${!p.length&&a`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function Q(t){await(await ft(Ir,t))?.run()}function oe(t,e){let o=e.toLowerCase().split(/\s+/);return t.filter(({group:n="",label:s})=>o.every(r=>`${n} ${s}`.toLowerCase().includes(r)))}function bo(t,e,o,n=[]){let[s,r]=[un(t),t.trim().replace(/^#/,"")],i=c=>c.id===r?-1:+st(c),l=[...q().values()].filter(s).sort((c,u)=>i(c)-i(u));return[...new Set([...l,...e.flatMap(c=>q().get(c)??[])])].filter(c=>!n.includes(c.id)).slice(0,ho).map(c=>({label:c.subject,hint:g(c.id),look:J(c),run:()=>o(c)}))}var ne=({title:t,anchor:e,except:o},n)=>Q({title:t,anchor:e,placeholder:`${t}\u2026`,searches:!0,choices:(s,r)=>bo(s,r,n,o)});var Dr=100,Pr=["update_task","run_batch"],St=[],wo=t=>St=St.filter(e=>e!==t);async function F(t,e,o,{source:n,remarks:s}={}){let r={summary:t,reply:te(e,o,n)};if(St.at(-1)?.reply===r.reply)return(await r.reply).result;St=[...St.slice(1-Dr),r];let{result:i,position:l}=await r.reply.catch(p=>{throw wo(r),p});l||wo(r);let c=!l&&Pr.includes(e),u=new Set([`${t}.`,...s?.(i)??[]].filter(Boolean)),d={label:"Undo",run:()=>x(null,()=>Kn(r))};return G(c?"Nothing changed: it was already so.":[...u].join(" "),l?d:null),i}var xt=({notice:t})=>[t],it=(t,e,o)=>F(`${g(t)} ${o?"now waits":"no longer waits"} for ${g(e)}`,"update_task",{task_id:t,[o?"add_blocked_by":"remove_blocked_by"]:[e]});async function yo(t){try{await t(!1)}catch(e){if(!(e instanceof j&&e.details.owners))throw e;$t(e.message,void 0,{label:"Undo anyway",run:()=>x(null,()=>t(!0))})}}async function Un(){let t=St.at(-1);t?await Kn(t):G("Nothing to undo here. The timeline can undo earlier changes.")}async function Kn(t){wo(t);let e=(await t.reply.catch(()=>null))?.position;e&&await yo(async o=>{await te("undo",{position:e,force:o}).catch(n=>{throw n.code==="unreachable"&&St.push(t),n}),G(`Undone: ${t.summary}.`)})}var Hn=10,V={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task"},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",args:{claim_first:!0}},release:{label:"Release",done:"Released",key:"U",operation:"release_task"},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"}},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task"},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0}},approve:{label:"Approve",done:"Approved",operation:"approve_work"},send_back:{label:"Send back",done:"Sent back",operation:"request_changes",asks:{field:"text",hint:"What should the agent change?",required:!0}},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"}},resume:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""}},hold:{label:"Hold",done:"Held",key:"H",operation:"hold_task",asks:{field:"reason",hint:"Why must it wait?",required:!0},passesOnNotices:!0},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task"}},Ae=t=>t.length===1?g(t[0]):E(t.length,"task"),Nr=(t,{tasks:e,started:o})=>[...t.passesOnNotices?e.flatMap(xt):[],o[0]&&`Already started from it: ${o.map(({id:n})=>g(n)).join(", ")}.`];async function vo(t,e,o){let[n,s]=[Ce(e),t.map(({id:h})=>h)],i=t.some(({action:h})=>h!==t[0].action)?{label:"Move",done:"Moved",operation:"run_batch"}:t[0].action,{label:l,done:c,asks:u}=i,d=`${l} ${Ae(s)}`,p=Zt(`answer/${d}`);if(_e(),(u||s.length>=Hn)&&!await Mn({title:d,verb:l,answer:p,...u}))return;let m=u&&p.value.trim(),$=t.map(({action:{operation:h,args:y},id:M})=>({operation:h,task_id:M,arguments:{...y,...m&&{[u.field]:m}}}));async function k(h){s.length>=Hn&&G(`${d}\u2026`);let y=b=>Nr(i,b);try{await F(`${c} ${Ae(s)}`,"run_batch",{steps:$,take_from:h},{remarks:y})}catch(b){if(!(b instanceof j))throw b;let{owners:B}=b.details,tt=B&&{label:`${l} anyway`,run:()=>k(B)};return $t(`${b.message}${s[1]?" No task was changed.":""}`,n,tt)}p.value="";let M=new Set(i===V.delete?s:[]),I=C.peek().filter(b=>!M.has(b));M.size&&L(I,!0)}await k(o)}var Tt=(t,e,o,n)=>vo(e.map(s=>({action:t,id:s})),o,n),Le=t=>Object.entries(V).map(([e,o])=>({action:o,ids:t.filter(n=>ye(n,e,_.user)).map(({id:n})=>n)})).filter(({ids:e})=>e.length),Gn=t=>({label:"Set priority",done:"Set the priority of",operation:"update_task",args:{priority:t}});var Fr="Someone else changed this task while you were editing. Choose which text to keep.",Yn=t=>P("get_task",{task_id:t}).catch(Fn);async function qr(t,e){let o=await Yn(t),n=po(o);if(fo(n,e).length)return!1;let s=mo(Ee(n,e),Nn(n,e)),r={task_id:t,version:o.version,...s};return Object.keys(s).length&&await F(`Saved ${g(t)}`,"update_task",r,{remarks:xt}),!0}async function Br(t,e){let o={source:e,remarks:xt};return L([(await F("Created a task","create_task",mo(t),o)).id]),!0}var jr={priority:t=>pt[+t]??`P${t}`,not_before:t=>at(new Date(t).getTime()),parent:t=>`${g(t)} ${q().get(t)?.subject??""}`},Wr=({field:t,theirs:e,keep:o,take:n})=>a`<div class="clash" data-look="held" data-field=${t}>
    <div class="row">
      <b>Their ${uo[t].toLowerCase()}</b><span class="spacer"></span>
      <button type="button" class="button" onClick=${o}>Keep mine</button>
      <button type="button" class="button" onClick=${n}>Use theirs</button>
    </div>
    <p class="plain-text">${e?jr[t]?.(e)??e:"(empty)"}</p>
  </div>`;function Ur({label:t,ids:e,most:o=1/0,except:n=[],set:s}){let r=({currentTarget:i})=>ne({title:t,anchor:i,except:[...e,...n]},({id:l})=>s([...e,l]));return a`<div class="field" role="group" aria-label=${t}>
    ${t}
    <div class="row wrap">
      ${e.map(i=>a`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${g(i)}`}
            onClick=${()=>s(e.filter(l=>l!==i))}
          >
            <span class="id">${g(i)}</span
            ><span class="clip">${q().get(i)?.subject}</span><${O} name="close" />
          </button>`)}
      ${e.length<o&&a`<button type="button" class="button" onClick=${r}><${O} name="plus" />Choose</button>`}
    </div>
  </div>`}function Kr({title:t,task:e,name:o,close:n}){let{id:s}=e,r=Zt(o),[i]=w(!!r.value),[l,c]=w([]),[u,d]=w(!1),{data:p}=R(async()=>s?Yn(s):e,[dt(s??""),l]),f=()=>JSON.parse(r.value||"{}"),m=po(p??e),$=Ee(m,f()),k=p&&!u?fo(m,f()):[],h=(A,T,lt=f()[A]?.from??m[A])=>{let wt=JSON.stringify({...f(),[A]:T===lt?void 0:{from:lt,to:T}});r.value=wt==="{}"?"":wt},y=()=>{r.value="",n()};async function M(A){if(A.preventDefault(),!(u||k.length)){d(!0);try{await(s?qr(s,f()):Br(Ee(m,f()),o))?y():c([])}catch(T){if(!(T instanceof j))throw T;c([T.message])}finally{d(!1)}}}let I=A=>({name:A,value:$[A],autocomplete:"off",onInput:({currentTarget:T})=>h(A,T.value)}),b=(...A)=>A.filter(T=>k.includes(T)).map(T=>a`<${Wr}
            key=${T}
            field=${T}
            theirs=${m[T]}
            keep=${()=>h(T,$[T],m[T])}
            take=${()=>h(T,m[T],m[T])}
          />`),B=(A,T)=>a`<${Ur}
      label=${uo[A]}
      ids=${Pn($[A])}
      set=${lt=>h(A,Dn(lt))}
      ...${T}
    />`,tt=k.length?Fr:l[0];return a`<form class="form editor" onSubmit=${M} onKeyDown=${se}>
    <div class="row">
      <h2>${t}</h2>
      <span class="spacer"></span>${i&&a`<span class="tag">Your unsent draft</span>`}
    </div>
    <label class="field">Subject<input required autofocus ...${I("subject")} /></label>
    <div>${b("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${I("description")} />
    </label>
    <div>${b("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${I("priority")}>
          ${[...new Set([...pt.keys(),+$.priority])].map(A=>a`<option value=${A}>P${A} ${pt[A]}</option>`)}
        </select></label
      >
      <label class="field"
        >Labels<input placeholder=${'api, "1,5 days"'} ...${I("labels")}
      /></label>
      <label class="field">Phase<input ...${I("phase")} /></label>
    </div>
    <div class="field-row">
      <label class="field"
        >Not before<input type="datetime-local" max="4999-12-31T23:59" ...${I("not_before")}
      /></label>
      ${B("parent",{most:1,except:[s]})} ${!s&&B("blocked_by")}
    </div>
    <div>${b("priority","labels","phase","not_before","parent")}</div>
    ${tt&&a`<p class="form-error" role="alert">${tt}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${y}>
        ${r.value?"Discard":"Cancel"}
      </button>
      <button class="button primary" disabled=${k.length>0}>
        ${s?"Save":"Create task"}
      </button>
    </div>
  </form>`}function se(t){t.key!=="Enter"||!(t.ctrlKey||t.metaKey)||(t.preventDefault(),t.currentTarget.requestSubmit())}async function ko(t,e,o){await ft(Kr,{title:t,task:e,name:o});let n={label:"Continue",run:()=>ko(t,e,o)};Zt(o).value&&G("Your draft is kept.",n)}var re=(t={})=>ko("New task",t,`new/${JSON.stringify(t)}`),Me=t=>ko(`Edit ${g(t)}`,{...q().get(t),id:t,description:""},`edit/${t}`);var gt=()=>C.value.flatMap(t=>dt(t)??[]);function Vn(){let[t,e]=[D.peek(),new Set];tn(()=>{let[o,n,s]=[D.value,C.value,gt()],r=new Set(s.filter(c=>o?.(c)===!1).map(({id:c})=>c)),i=n.filter(c=>!(r.has(c)&&e.has(c))),l=n.length>1||o!==t;[t,e]=[o,new Set(n.filter(c=>!r.has(c)))],l&&i.length<n.length&&Zo(()=>L(i,!0))})}var So=(t,e)=>ne({title:"Wait for",anchor:e,except:[t.id,...t.blocked_by]},({id:o})=>x(e,()=>it(t.id,o,!0))),xo=(t,e)=>ne({title:"Block",anchor:e,except:[t.id,...t.blocks]},({id:o})=>x(e,()=>it(o,t.id,!0))),Hr=(t,e)=>Q({title:"Priority",anchor:e,choices:()=>pt.map((o,n)=>({label:o,hint:`P${n}`,run:()=>Tt(Gn(n),t,e)}))}),zn=[{id:"edit",label:"Edit",key:"E",run:({id:t})=>Me(t)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:So},{id:"block",label:"Block another task\u2026",key:"B",run:xo},{id:"subtask",label:"Add a subtask",run:({id:t})=>re({parent:t})},{id:"follow-up",label:"Add a follow-up task",run:({id:t})=>re({blocked_by:[t]})}],Jn={id:"priority",label:"Set priority\u2026",key:"P"},Ie=[...zn,Jn,...Object.values(V)],Gr=t=>zn.map(e=>({...e,run:o=>e.run(t,o)})),Yr={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>G("Copied the link."))};function ae(){let t=gt(),e=S.value?t.filter(({gone:r,state:i})=>!r&&i!=="invalid"):[],o=e.map(({id:r})=>r),n={...Jn,run:r=>Hr(o,r)},s=Le(e).map(({action:r,ids:i})=>({id:r.label,label:r.label,key:r.key,run:l=>Tt(r,i,l)}));return[...t.length===1?e.flatMap(Gr):[],...o.length?[n]:[],...s,...t.length?[Yr]:[]].filter(r=>r.when?.()??!0)}var Xn=()=>globalThis.Notification?.permission==="granted",Nt=()=>!!ee.value&&Xn();async function De(){if(Nt())return void(ee.value=null);ee.value=null,await globalThis.Notification?.requestPermission(),Xn()?ee.value="on":G("This browser does not allow notifications here. Change that in its site settings.")}var To=t=>t&&(we(t)||t.state==="invalid")&&J(t);function Vr(t){if(!t||!Nt()||yt.peek()||document.hasFocus())return;let e=t.flatMap(({before:r,after:i})=>i&&To(i)&&To(i)!==To(r)?[i]:[]),o=e.find(({stuck:r})=>!r)??e[0];if(!o)return;let n=e.length>1?`, and ${e.length-1} more`:"",s=new Notification(`${z[J(o)].word}: ${o.subject}`,{body:`${g(o.id)} in ${ro.peek()?.title}${n}`,tag:`${ro.peek()?.name}/${o.id}`});s.onclick=()=>{focus(),L([o.id])}}$n(Vr);var zr=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],Qn=()=>_.store&&!yt.value;async function Jr(t,e){let o=await P("export_tasks",{format:t,task_ids:e}),n=o.file_name.replace(/^[^.]*/,()=>_.store);_o(new Blob([o.content],{type:o.media_type}),n);let s=[...(o.unreadable??[]).slice(0,1),...o.omitted];G([`Exported ${E(o.tasks,"task")}.`,...s].join(" "))}function Zn(t){let e=D.value,o=e&&[...q().values()].filter(e).map(({id:r})=>r),n=o?`Export ${E(o.length,"filtered task")} as`:"Export all tasks as",s=zr.map(([r,i,l])=>({label:i,hint:l,group:n,run:()=>x(t,()=>Jr(r,o))}));return Q({title:"Export",anchor:t,choices:()=>s})}function _o(t,e){let o=URL.createObjectURL(t);Object.assign(document.createElement("a"),{href:o,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}var Pe="new",ts="keep",os="drop",ie="match:",es={implied:["As its tool works","Tasks also wait for the steps before them."],stated:["Only as stated","A task waits only where the text says so."],heading:["By heading","Each section waits for the one above it."],line:["By line","Each task waits for the one above it."]},Co=t=>t===Pe?{anew:!0}:t?{same_as:t}:{};function ns(t){let e=Object.entries(t),o=e.filter(([,n])=>n.startsWith(ie));return{match:Object.fromEntries(o.map(([n,s])=>[n,s.slice(ie.length)])),drop:e.filter(([,n])=>n===os).map(([n])=>n)}}function ss({plans:t,chosen:e,choose:o}){let n=(s,r,i)=>a`<label>
      <input type="radio" name="plan" checked=${e===s} onChange=${()=>o(s)} />
      <span>${r} <span class="faint">${i}</span></span>
    </label>`;return a`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${t.map(({id:s,name:r,place:i,present:l,time:c})=>{let u=c?`, imported ${Rn(c,Date.now())}`:"";return n(s,`A later version of ${i??r}`,E(l,"task")+u)})}
    ${n(Pe,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}var rs=({columns:t,chosen:e,choose:o})=>a`<fieldset class="exchange-question">
    <legend>Which column holds the subjects?</legend>
    <${is}
      name="column"
      options=${t.map(n=>[n,n])}
      chosen=${e}
      choose=${o}
    />
  </fieldset>`,as=({orders:t,chosen:e="implied",choose:o})=>a`<fieldset class="exchange-question">
    <legend>Order</legend>
    <${is}
      name="order"
      options=${t.map(n=>[n,es[n][0]])}
      chosen=${e}
      choose=${o}
    />
    <p class="faint">${es[e][1]}</p>
  </fieldset>`,is=({name:t,options:e,chosen:o,choose:n})=>a`<div class="exchange-options">
    ${e.map(([s,r])=>a`<label
          ><input
            type="radio"
            name=${t}
            checked=${o===s}
            onChange=${()=>n(s)}
          />${r}</label
        >`)}
  </div>`;function ls({left:t,rows:e,fates:o,decide:n}){let s=new Set(Object.values(o)),r=({task_id:l,subject:c,suggestion:u})=>{let d=e.filter(({row:f})=>o[l]===ie+f||!s.has(ie+f));d.sort((f,m)=>+(m.row===u)-+(f.row===u));let p=({currentTarget:f})=>n({...o,[l]:f.value});return a`<li key=${l}>
      <label class="field">
        <span><span class="id">${g(l)}</span> ${c}</span>
        <select value=${o[l]??ts} onChange=${p}>
          <option value=${ts}>Keep it</option>
          <option value=${os}>Drop it</option>
          ${d.map(({row:f,subject:m})=>a`<option key=${f} value=${ie+f}>It is now “${m}”</option>`)}
        </select>
        ${!o[l]&&d[0]?.row===u&&a`<span class="faint">It may have become “${d[0].subject}”.</span>`}
      </label>
    </li>`},i=[...t].sort((l,c)=>+l.reported_before-+c.reported_before);return a`<fieldset class="exchange-question">
    <legend>No longer in the file</legend>
    <p class="faint">
      ${e.length>0&&"A reworded task keeps its notes, its links and its progress if you match it to its new line. "}
      Dropping a task deletes it.
    </p>
    <${N} items=${i} each=${r} first=${4} />
  </fieldset>`}var Xr={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},cs=2;function Oo({name:t,tally:{total:e,...o}}){let n=Object.entries(o).filter(([,s])=>s).map(([s,r])=>`${v(r)} ${s==="conflicts"?"in conflict":s}`);return a`<div>
    <dt>${t}</dt>
    <dd>
      <b>${v(e)}</b
      ><span class="faint"
        >${n.map((s,r)=>a`<span>${r<n.length-1?`${s},`:s}</span>${" "}`)}</span
      >
    </dd>
  </div>`}function Qr({outcome:t,title:e,remarks:o}){let n=o.filter(r=>r.outcome===t),s=({row:r,line:i,reason:l})=>a`<li><b>${r}</b>${`${i?` (line ${i})`:""}: ${l}`}</li>`;return n.length?a`<details open=${t==="conflict"}>
    <summary>${`${e}: ${v(n.length)}`}</summary>
    <${N} items=${n} each=${s} />
  </details>`:null}function us({kind:t,subjects:e}){let o=e.length-cs;return e.length?a`<span class="exchange-edge" data-kind=${t} title=${e.join(`
`)}>
    <span>${t==="stated"?"Waits for":"Comes after"}</span>
    ${e.slice(0,cs).map(n=>a`<q class="clip" dir="auto">${n}</q>`)}
    ${o>0&&a`<span>and ${v(o)} more</span>`}
  </span>`:null}function Zr({task:t,subjects:e}){let o=t.implied_blockers??[],n=t.blocked_by.filter(r=>!o.includes(r)),s=r=>r.map(i=>e[i]??g(i));return a`<li class="exchange-task">
    <${ht} task=${t} /><span class="clip">${t.subject}</span>
    <${us} kind="stated" subjects=${s(n)} />
    <${us} kind="implied" subjects=${s(o)} />
  </li>`}var ta=({task_id:t,subject:e,changes:o})=>a`<li class="exchange-update">
    <div class="row">
      <span class="id">${g(t)}</span><span class="clip">${e}</span>
    </div>
    <ul>
      ${o.map(n=>a`<li>${n}</li>`)}
    </ul>
  </li>`;function ps({title:t,total:e,items:o,each:n}){if(!o.length)return null;let s=e>o.length&&a`<span class="faint">, the first ${o.length} of ${v(e)}</span>`;return a`<h3>${t}${s}</h3>
    <${N} items=${o} each=${n} />`}function ds({report:t}){let{rows:e,edges:o,parents:n,remarks:s,preview:r,inherited:i,left_behind:l}=t,{updates:c=[],connected:u=[],subjects:d={}}=t,p=r.filter(({id:m})=>!c.some($=>$.task_id===m)),f=m=>a`<${Zr} task=${m} subjects=${d} />`;return a`<dl class="exchange-counts">
      <${Oo} name="Rows" tally=${e} />
      <${Oo} name="Edges" tally=${o} />
      <${Oo} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${i&&a`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&a`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(Xr).map(([m,$])=>a`<${Qr} outcome=${m} title=${$} remarks=${s} />`)}
      <${ps}
        title="Updated"
        total=${e.updated+u.length}
        items=${c}
        each=${ta}
      />
      <${ps} title="New" total=${e.added} items=${p} each=${f} />
    </div>`}var ea=16*1024*1024,Ft=t=>new j({code:"invalid_arguments",message:t});async function Eo(t){let e="Use `taskweb import` for it.";if(t.size>ea)throw Ft(`${t.name} is over 16 MiB. ${e}`);let o=await t.arrayBuffer().catch(()=>{throw Ft(`${t.name} is a folder, or cannot be read. ${e}`)});try{return{name:t.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw Ft(`${t.name} is not UTF-8 text. Save it as UTF-8.`)}}async function oa(t,e,o){let{column:n,plan:s,order:r,fates:i}=e,l={...await Eo(t),subject_column:n||null},c=$=>P("import_tasks",{...l,...$,dry_run:!0}),u=$=>{let k=JSON.stringify([n,$]),h=o.get(k)??c(Co($));return o.set(k,h),h},[d,p]=await Promise.all([u(""),u(s)]),f={...Co(s),...ns(i),order:r||null},m=r||Object.keys(i).length?await c(f):p;return{request:{...l,...f},given:e,first:d,base:p,report:m}}var na=t=>F(`Imported ${t.name}`,"import_tasks",t);function sa({rows:t,archived:e=0,dropped:o=[]}){let n=t.added+t.updated+e;return o.length?n?`Import ${E(n,"task")}, drop ${v(o.length)}`:`Drop ${E(o.length,"task")}`:n?`Import ${E(n,"task")}`:""}function ra({file:t,title:e,close:o}){let[n,s]=w({column:"",plan:"",order:"",fates:{}}),{column:r,plan:i,order:l,fates:c}=n,u=et=>s({...n,...et}),[d]=w(()=>new Map),{data:p,error:f}=R(()=>oa(t,n,d),[n]),m=nt(void 0),$=f instanceof j&&"columns"in f.details;$&&(m.current??=f.details.columns);let[k,h]=w(!1),[y,M]=w(""),I=p?.report,b=I?sa(I):"",B=p?.given===n&&!I?.undecided,tt=y||($&&!r?"":f?.message),A=et=>{et.preventDefault(),!(!p||!B)&&(h(!0),na(p.request).then(o,({message:Rr})=>{M(Rr),h(!1)}))},T=b?"Nothing has been written yet.":"There is nothing new to import.",lt=$&&!r?"None of its headings is a usual name for a task's subject.":"Reading\u2026",wt=p?.first.similar,Er=p?.first.undecided?"":p?.first.plan??Pe,Jo=p?.given.plan===i&&p.base.left,Xo=p&&!p.report.undecided&&p.base.orders;return a`<form class="form exchange" onSubmit=${A}>
    <h2 class="clip">${e}</h2>
    ${!tt&&a`<p class="faint" role="status">${I?`Read as ${I.format_title}. ${T}`:lt}</p>`}
    ${tt&&a`<p class="clash" role="alert" data-look="failed">${tt}</p>`}
    <div class="exchange-body">
      ${m.current&&a`<${rs} columns=${m.current} chosen=${r} choose=${et=>u({column:et,plan:"",fates:{}})} />`}
      ${wt&&a`<${ss} plans=${wt} chosen=${i||Er} choose=${et=>u({plan:et,fates:{}})} />`}
      ${Jo&&a`<${ls} left=${Jo} rows=${p.base.new_rows??[]} fates=${c} decide=${et=>u({fates:et})} />`}
      ${Xo&&a`<${as} orders=${Xo} chosen=${l||p.base.order} choose=${et=>u({order:et})} />`}
      ${I&&!I.undecided&&a`<${ds} report=${I} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${b?"Cancel":"Close"}
      </button>
      ${b&&a`<button class="button primary" disabled=${k||!B}>${k?"Importing\u2026":I?.undecided?"Import":b}</button>`}
    </div>
  </form>`}var ms=t=>ft(ra,{title:`Import ${t.name}`,file:t});function fs(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.[0]&&ms(t.files[0]),t.click()}function aa(t){if(!_.store)throw Ft("Open a store first, then drop the file on it.");if(!S.value)throw Ft("Tasks cannot be changed here, so nothing can be imported.");if(t.length>1)throw Ft("Drop one file at a time.");t.length&&ms(t[0])}function $s(){let{classList:t}=document.documentElement,e=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let s=!document.querySelector("dialog");t.toggle("dropping",o.type==="dragover"&&s&&S.value),o.type==="drop"&&s&&x(null,()=>aa(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,e)}var Ne=t=>{let e=dt(t);return!!(e&&st(e))},ia=t=>rt(t.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function bt(t){if(t.state==="invalid")return t.damage??"Its file cannot be read.";if(t.gone)return"Another program removed this task's file after it was completed.";if(t.stale)return`${t.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(t.state==="failed"||t.state==="aborted")return t.reason??"No reason was given.";if(t.state==="abandoned")return t.reason;if(t.why||t.state!=="blocked")return t.why;let{length:e}=t.waiting_on;return`It waits for ${e>4?E(e,"task"):t.waiting_on.map(o=>g(o)).join(", ")}.`}function hs({task:t,detail:e}){let o=bt(t);if(!o||t.request)return null;let n=e?.task.reason,s=(e?.explanation?.root_causes??[]).filter(({task_id:i})=>i!==t.id),r=({task_id:i,message:l})=>a`<li class="cause">
      ${i&&a`<${W} id=${i} />`}
      <p class="faint">${ia(l)}</p>
    </li>`;return a`<section class="callout" aria-label="Why it waits" data-look=${J(t)}>
    <p class="plain-text">${o}</p>
    ${n&&n!==t.reason&&a`<details class="whole-reason">
        <summary>Show all of it</summary>
        <pre class="run-log" tabindex="0">${n}</pre>
      </details>`}
    ${s.length>0&&a`<h3>${s.length>1?"Root causes":"Root cause"}</h3>
        <${N} first=${3} items=${s} each=${r} />`}
  </section>`}function Ro({ids:t,remove:e,origin:o}){let n=s=>a`<li key=${s} class="row">
      <${W} id=${s} />${o?.(s)}
      ${e&&S.value&&a`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${g(s)}`}
          title="Remove this edge"
          onClick=${r=>x(r.currentTarget,()=>e(s))}
        >
          <${O} name="close" />
        </button>`}
    </li>`;return a`<${N}
    items=${t.toSorted((s,r)=>+Ne(s)-+Ne(r))}
    each=${n}
  />`}function gs({task:t,title:e,ids:o,addLabel:n,add:s,remove:r,origin:i,children:l}){let c=S.value&&!t.gone&&t.state!=="invalid";if(!o.length&&!c)return null;let u=c&&a`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${d=>s(t,d.currentTarget)}
    >
      <${O} name="plus" />
    </button>`;return a`<${H} title=${e} count=${o.length} tool=${u}
    ><${Ro} ids=${o} remove=${r} origin=${i} />${l}<//
  >`}function bs({task:t,detail:e}){let o=new Map(Object.entries(e?.task.source?.edges??{})),n=new Set(t.implied_blockers),s=i=>{let{line:l,rule:c}=o.get(i)??{},u=n.has(i)?"implied":l&&`line ${l}`;return u&&a`<span class="edge-origin faint" title=${c}>${u}</span>`},r=new Set([...o.values()].flatMap(({rule:i})=>i??[]));return a`<${gs}
    task=${t}
    title="Waits for"
    ids=${t.blocked_by}
    addLabel="Wait for another task"
    add=${So}
    remove=${i=>it(t.id,i,!1)}
    origin=${s}
    >${[...r].map(i=>a`<p class="edge-rule faint">Implied: ${i}</p>`)}<//
  >`}var ws=({task:t})=>a`<${gs}
    task=${t}
    title="Blocks"
    ids=${t.blocks}
    addLabel="Block another task"
    add=${xo}
    remove=${e=>it(e,t.id,!1)}
  />`;function ys({task:t,detail:e}){let{frees:o=[],downstream:n=[]}=e?.explanation??{},s=n.filter(r=>!Ne(r)).length;return st(t)||!s?null:a`<${H} title="Finishing it frees" count=${o.length}>
    <${Ro} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${E(s,"task")} in all.
    </p>
  <//>`}function vs({detail:t}){let e=t?.task.children??[],o=a`<span class="faint">${e.filter(Ne).length} finished</span>`;return e.length>0&&a`<${H} title="Subtasks" count=${e.length} tool=${o}><${Ro} ids=${e} /><//>`}var ks=2e3,la=200,ca=[],_t=t=>Rt(`${ot(_.store??"")}/activity?${new URLSearchParams(t)}`);async function ua(t,e){if(!t)return _t({limit:e});let o=await _t({limit:e,since:t.position});if(o.position<t.position||o.begins!==t.begins||o.entries.some(i=>i.is_undo))return _t({limit:e});if(!o.entries.length)return{...t,position:o.position};let s=[...t.entries,...o.entries],r=t.more||o.more||s.length>e;return{...o,entries:s.slice(-e),more:r}}function Fe(){let[t,e]=w(ks),o=Ht.value==="live",n=ut(()=>({}),[o,t]),s=async()=>n.page=await ua(n.page,t),{data:r,error:i}=R(s,[n,zt.value],la);return{entries:r?.entries??ca,more:r?.more??!1,loading:!r&&!i,error:i?.message,loadEarlier:()=>e(t+ks)}}var pa=500;async function da(t){let e=await _t({before:t+1,limit:1}),o=Math.min(Math.max(t,e.begins),e.position),n=await P("get_graph",{position:o});return{at:t,graph:n,begins:e.begins,entry:e.entries.at(0)}}function ma({entry:t}){if(!t)return a`<b>Where the history begins</b>`;let{time:e,actor:o,verb:n,id:s,subject:r,count:i}=t,l=i>1?`, and ${i-1} more`:"";return a`<b>${at(e)}</b>
    <span class="faint">${` ${o} ${n} ${g(s)} ${r}${l}`}</span>`}function fa(){let t=Math.max(0,Math.trunc(Number(Qt.value))||0),[e,o]=w(!1),n=nt(null),{data:s,error:r}=R(()=>da(t),[t]),[i,l]=[s?.begins??0,zt.value],c=d=>U({at:String(d)},{replace:!0});ct(()=>{s&&ao(s.graph)},[s]),ct(()=>(n.current?.focus(),()=>ao(null)),[]),ct(()=>{if(!e||s?.at!==t)return;if(t>=l)return o(!1);let d=setTimeout(()=>c(Math.max(t,i)+1),pa);return()=>clearTimeout(d)},[e,s]);let u=()=>{!e&&t>=l&&c(i),o(!e)};return a`<section class="replay" aria-label="Replay">
    <button
      class="button square"
      aria-label=${e?"Pause":"Play"}
      disabled=${i>=l}
      onClick=${u}
    >
      <${O} name=${e?"pause":"play"} />
    </button>
    <div>
      <p class="clip" role="status">
        ${r?r.message:s?a`<${ma} entry=${s.entry} />`:"Loading\u2026"}
      </p>
      <input
        type="range"
        aria-label="Moment in history"
        ref=${n}
        min=${i}
        max=${l}
        value=${t}
        onInput=${d=>c(d.currentTarget.valueAsNumber)}
      />
    </div>
    <button class="button primary" onClick=${()=>U({at:null})}>Back to live</button>
  </section>`}function qe(){let t=Lt.value==="timeline"||Lt.value==="insights"?{view:null}:{};U(Qt.value?{at:null}:{at:String(zt.value),...t})}var $a=12;function ha(t){let e=new Map;for(let o of q().values())for(let n of wn[t](o))e.set(n,(e.get(n)??0)+1);return[...e].sort((o,n)=>n[1]-o[1])}function Ss(t){let e=yn.map(n=>({facet:n,values:ha(n)})),o=n=>e.flatMap(({facet:s,values:r})=>r.slice(0,n?1/0:$a).map(([i,l])=>({group:rt(s),label:kn(s,i),hint:v(l),look:s==="state"?i:void 0,checked:vn(s,i),run:()=>Se(s,i)})));return Q({title:"Filter",anchor:t,placeholder:"State, owner, label or phase\u2026",choices:n=>oe(o(n),n)})}var ga=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function Be({key:t="",ctrlKey:e,metaKey:o,altKey:n,shiftKey:s}){if(t==="Backspace"&&o)return"Delete";let r=/^[a-z]$/i.test(t);return[...[(e||o)&&"Ctrl",n&&"Alt",s&&r&&"Shift"].filter(Boolean),r?t.toUpperCase():t].join(" ")}var ba=({groups:t,close:e})=>a`<div class="form shortcuts">
    <div class="row">
      <h2>Keyboard shortcuts</h2>
      <span class="spacer"></span>
      <button class="button quiet square" aria-label="Close" onClick=${()=>e()}>
        <${O} name="close" />
      </button>
    </div>
    <div class="shortcut-groups">
      ${Object.entries(t).map(([o,n])=>a`<section>
            <h3>${o}</h3>
            <dl>
              ${n.map(({label:s,key:r})=>r&&a`<div>
                    <dt>${s}</dt>
                    <dd><${go} keys=${r} /></dd>
                  </div>`)}
            </dl>
          </section>`)}
    </div>
  </div>`;function xs(t){let e={Anywhere:t.filter(({when:o})=>!o||o()),...fn&&{"Selected tasks":Ie},"Board and table":ga,Graph:En};return ft(ba,{title:"Keyboard shortcuts",groups:e})}var Ct=()=>_.store,Ts=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:Sa},{id:"create",label:"New task",key:"C",when:()=>S.value,run:()=>re()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>S.value,run:Un},...gn.map((t,e)=>({id:t,label:`${rt(t)} view`,key:`${e+1}`,when:Ct,run:()=>wa(t)})),{id:"search",label:"Search",key:"/",when:Ct,run:()=>We(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Ct,run:Ss},{id:"clear",label:"Clear the filter",when:()=>D.value,run:xe},{id:"attention",label:"Needs attention",key:"A",when:Ct,run:ya},{id:"replay",label:Qt.value?"Back to live":"Replay history",menu:!0,when:Ct,run:qe},{id:"import",label:"Import\u2026",menu:!0,when:()=>S.value,run:fs},{id:"export",label:"Export\u2026",menu:!0,when:Qn,run:Zn},{id:"stores",label:"Switch store\u2026",key:"S",run:ka},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>xs(Ts())},{id:"notify",label:`Turn desktop notifications ${Nt()?"off":"on"}`,menu:!0,when:Ct,run:De},...["light","dark",null].map(t=>({id:`theme-${t}`,label:`${rt(t??"system")} theme`,menu:!0,when:()=>$o.value!==t,run:()=>$o.value=t})),{id:"admin",label:"Open the admin",menu:!0,when:()=>_.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>_.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${_.user}`,menu:!0,run:va}],je=()=>Ts().filter(({when:t})=>!t||t()),We=t=>document.querySelector(t)?.focus();function _s(){Lt.value==="graph"?co()?.focus():We(".main-view [data-keyboard]")}function wa(t){U(bn(t)),requestAnimationFrame(_s)}function ya(){let t=Xt.value==="attention"&&!C.value.length;U({side:t?null:"attention"},{ids:[]}),requestAnimationFrame(()=>We(".side"))}async function va(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":_.csrf_token}}),In(),location.assign("/login")}var Cs=()=>dn.value.map(({name:t,title:e,project:o,counts:n})=>({label:o?`${o} / ${e}`:e,hint:`${At(n,"completed")} / ${be(n)-At(n,"abandoned")}`,run:()=>location.assign(ot(t))}));function ka(t){io();let e={label:"All stores",run:()=>location.assign("/?all")};return Q({title:"Stores",anchor:t,placeholder:"Find a store\u2026",choices:o=>oe([...Cs(),e],o)})}var qt=(t,{group:e,anchor:o})=>t.map(({label:n,key:s,run:r})=>({label:n,key:s,group:e,run:()=>x(o,()=>r(o))}));function Sa(){io();let t=[...qt(ae(),{group:"Selection"}),...qt(je().filter(({id:o})=>o!=="palette"),{group:"Page"}),...qt(Lt.value==="graph"?co()?.commands??[]:[],{group:"Graph"})],e=(o,n)=>[...oe([...t,...Cs().map(s=>({...s,group:"Stores"}))],o),...bo(o,n,({id:s})=>L([s])).map(s=>({...s,group:"Tasks"}))];return Q({title:"Command palette",placeholder:"Type a command, or find a task\u2026",searches:!!Ct(),choices:(o,n)=>o.trim()?e(o,n):t})}function xa(t,e){return t!=="menu"?x(e,()=>je().find(o=>o.id===t)?.run(e)):Q({title:"Menu",anchor:e,choices:()=>qt(je().filter(({menu:o})=>o),{})})}function Ta(t){if(_e())return;let e=document.activeElement;if(t&&e.closest(".side"))return We(".side");t?e.blur():C.value.length?L([]):Xt.value&&U({side:null}),_s()}function _a(t){let[e,o]=[Ie.find(i=>i.key===t)?.label,gt()];if(!e||!o.length||!S.value)return;let[n]=o,s=n.status==="pending"?bt(n)??"":"",r=o[1]?`\u201C${e}\u201D does not apply to this selection of ${o.length} tasks.`:`${Re(e,n)} ${s}`;$t(r,Ce(null))}function Ca(t){if(t.defaultPrevented||t.isComposing||document.querySelector("dialog"))return;let e=Be(t),o=t.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(e==="Escape")return t.preventDefault(),Ta(o);if(o&&e!=="Ctrl K")return;let n=[...je(),...ae()].find(s=>s.key===e);if(!t.repeat){if(!n)return _a(e);t.preventDefault(),x(null,()=>n.run())}}var Os=()=>addEventListener("keydown",Ca);var Es=".side, dialog",le=[];function Oa(){if(le[0].isConnected||document.activeElement!==document.body)return;let t=[...document.querySelectorAll(".side")];for(let e of[...le.filter(o=>o.isConnected&&o.closest(Es)),...t])if(e.hasAttribute("tabindex")||(e.tabIndex=-1),e.focus({preventScroll:!0}),document.activeElement===e)return}function Rs(){let t=new MutationObserver(Oa);addEventListener("focusin",e=>{if(t.disconnect(),le=e.composedPath().filter(o=>o instanceof HTMLElement),!!le[0]?.closest(Es))for(let o of le.slice(1))t.observe(o,{childList:!0})})}var Ea="button, a, label, summary, [role=option], dialog",Ra=400,Ue={control:null,time:0},Ke=Ue,Ao=({target:t})=>t.closest(Ea);function Ls(t){let e=Ao(t);return!e||!t.detail?!1:t.detail>1?e!==Ue.control||qn>=Ue.time:e===Ke.control&&t.timeStamp-Ke.time<Ra}function Ms(t){t.preventDefault(),t.stopImmediatePropagation()}function Aa(t){Ls(t)?Ms(t):t.detail===1&&(Ue={control:Ao(t),time:t.timeStamp})}function As(t){let e=Ao(t),o=t.type==="pointerover"&&t.pointerType==="mouse";(!o||e!==Ke.control)&&(Ke={control:e,time:o?t.timeStamp:-1/0})}function La(t){let e=t.target instanceof HTMLTextAreaElement&&!t.ctrlKey&&!t.metaKey;t.key==="Enter"&&t.repeat&&!e&&Ms(t)}function Is(){addEventListener("pointerover",As,!0),addEventListener("pointermove",As,!0),addEventListener("mousedown",t=>Ls(t)&&t.preventDefault(),!0),addEventListener("click",Aa,!0),addEventListener("keydown",La,!0)}var Lo=64,He={scale:2,side:16e3,pixels:48e6};async function Ma(t,e,o,n,s){let r=Sn(o.bounds,Lo),i=await{svg:Da,png:Ia}[t](r,o,n,s);_o(i,`${e}.${t}`)}function Ps(t,e,o){e.blocks([o],t.theme.canvas),t.drawBackground(e,o),t.drawCards(e,o);for(let s of t.placeLabels(o))t.drawLabel(e,s);let n={x:o.x+Lo/2,y:o.y+o.height-Lo/3};On(e,t,Cn(t.scene,t.highlighting),n)}function Ia(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=Math.min(He.side/i,He.side/l,Math.sqrt(He.pixels/i/l)),u=Math.min(He.scale,c),d=document.createElement("canvas");Object.assign(d,{width:Math.ceil(i*u),height:Math.ceil(l*u)});let p=d.getContext("2d");p.setTransform(u,0,0,u,-s*u,-r*u);let f=new lo(e,o,n,Math.min(1,u));return Ps(f,new Tn(p,n.font),t),new Promise((m,$)=>d.toBlob(k=>k?m(k):$(new Error("it is too large for a PNG here, so try SVG"))))}function Da(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=[s,r,i,l].join(" "),u=Ns("svg",{viewBox:c,width:i,height:l,"font-family":n.font});return Ps(new lo(e,o,n,1),Pa(u),t),new Blob([new XMLSerializer().serializeToString(u)],{type:"image/svg+xml"})}function Pa(t){let e=(o,n)=>t.appendChild(Ns(o,n));return{box({x:o,y:n,width:s,height:r},i,l,c){e("rect",{x:o,y:n,width:s,height:r,rx:i,...Na(l),...c&&Ge(c)})},blocks(o,n){for(let s of o)this.box(s,0,n)},routes(o,n,s){for(let r of o){let i={d:Ds(r,xn),fill:"none"};n.gaps&&e("path",{...i,...Ge({stroke:n.gaps,width:n.width})}),e("path",{...i,...Ge(n)}),s&&e("path",{d:Ds(r,_n),fill:n.stroke})}},text(o,n,s,{size:r,colour:i,weight:l=500,end:c}){let u={"font-size":r,"font-weight":l,"text-anchor":c?"end":void 0};e("text",{x:n,y:s+r*.35,fill:i,...u}).textContent=Fa(o)},icon(o,n,s,r,i){let l=`translate(${n} ${s}) scale(${r/16})`,c={...Ge({stroke:i,width:1.5}),"stroke-linecap":"round"};e("path",{d:ge[o].stroke,transform:l,fill:"none",...c}),ge[o].fill&&e("path",{d:ge[o].fill,transform:l,fill:i})}}}function Ns(t,e){let o=document.createElementNS("http://www.w3.org/2000/svg",t);for(let[n,s]of Object.entries(e))s!==void 0&&o.setAttribute(n,String(s));return o}var Na=t=>({fill:t?.slice(0,7)??"none","fill-opacity":t?.[7]&&(parseInt(t.slice(7),16)/255).toFixed(3)}),Ge=({stroke:t,width:e,dash:o})=>({stroke:t,"stroke-width":e,"stroke-dasharray":o?.join(" ")});function Ds(t,e){let o="",n=s=>(...r)=>{o+=s+r.map(i=>Math.round(i*10)/10).join(" ")};return e(t,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var Fa=t=>t.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var[qa,Io,Do,Z]=[1e3,6e4,36e5,864e5],Ba=365*Z/12,ja=[...[1,2,5,10,15,30].flatMap(t=>[t*qa,t*Io]),...[1,2,3,6,12].map(t=>t*Do),...[1,2,7,14,30,90,365].map(t=>t*Z)].sort((t,e)=>t-e),Fs=t=>t-new Date(t).getTimezoneOffset()*Io,Wa=t=>new Date(new Date(t).toISOString().slice(0,-1)).getTime();function Ua(t,e){if(e>=30*Z){let[s,r]=[Math.round(e/Ba),new Date(t-1)];return[Math.floor((12*(r.getFullYear()-1970)+r.getMonth())/s),l=>new Date(1970,l*s).getTime()]}let[o,n]=[Math.ceil(Fs(t)/e)-1,t-Fs(t)];return[o,s=>e>Do?Wa(s*e):s*e+n]}function Po(t,e,o){let n=(e-t)/Math.max(o,1),s=ja.find(c=>c>=n)??Math.ceil(n/Z)*Z,[r,i]=Ua(t,s),l=[i(r)];for(;l[l.length-1]<e;)l.push(i(r+l.length));return{step:s,times:l}}function Ye(t,e,o){let{step:n,times:s}=Po(t,e,o);return{step:n,times:s.filter(r=>t<=r&&r<=e)}}function qs(t,e,o){if(o<Z)return`${Ot(t,Z)}, ${Mo(t,o)}\u2013${Mo(e,o)}`;let[n,s]=[Ot(t,Z),Ot(e-1,Z)];return o===Z?n:`${n} \u2013 ${s}`}function Ot(t,e){let o=new Date(t);if(e>=90*Z)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=e>=Do&&o.getHours()===0;return e>=Z||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):Mo(t,e)}var Mo=(t,e)=>new Date(t).toLocaleTimeString([],{timeStyle:e<Io?"medium":"short",hourCycle:"h23"});var[No,Fo,Ka,ce,Ha]=[180,8,22,44,8],Ga=90;function Ya(t){let e=10**Math.floor(Math.log10(Math.max(t,1))),o=e>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return e*(o.find(n=>n*e>=t)??10)}function Va({line:{look:t,values:e,shape:o},scale:{x:n,y:s}}){if(o==="bars"){let i=Math.max(1,(n(1)-n(0))*.72),l=e.map((c,u)=>c?`M${n(u-.5)-i/2} ${s(0)}V${s(c)}h${i}V${s(0)}`:"");return a`<path class="chart-bars" data-look=${t} d=${l.join("")} />`}let r=`M${e.map((i,l)=>`${n(l)} ${s(i)}`).join("L")}`;return a`<g data-look=${t}>
    ${o==="area"&&a`<path class="chart-area" d=${`${r}V${s(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${r}
    />
  </g>`}function Ve({title:t,note:e,times:o,step:n,lines:s,unit:r=""}){let{ref:i,width:l}=It(),[c,u]=w(null),d=o.length-1,p=Math.min(c??d,d),f=r==="%"?100:Ya(Math.max(...s.flatMap(({values:b})=>b))),m=l-ce-Ha,$={x:b=>ce+m*b/d,y:b=>Fo+(No-Fo-Ka)*(1-b/f)},k=Ye(o[0],o[d],m/Ga),h=k.times.map(b=>({time:b,x:$.x(d*(b-o[0])/(o[d]-o[0]))})).filter(({x:b})=>b<l-28),y=({offsetX:b})=>u(Math.max(1,Math.ceil((b-ce)/m*d))),M=({name:b,look:B,values:tt,shape:A})=>{let T=A==="bars"&&c===null?tt.reduce((lt,wt)=>lt+wt):tt[p];return a`<span class="legend" data-look=${B}
      >${b} <b>${v(T)+r}</b></span
    >`},I=s.map(({name:b,values:B})=>`${b} from ${B[0]}${r} to ${B[d]}${r}, at most ${Math.max(...B)}${r}`);return a`<section class="tile chart" aria-label=${t}>
    <div class="row wrap">
      <h2>${t}</h2>
      <span class="spacer"></span>
      ${c!==null&&a`<span class="faint">${qs(o[p-1],o[p],n)}</span>`}
      ${s.map(M)}
    </div>
    <p class="faint">${e}</p>
    <div ref=${i}>
      <svg
        width=${l}
        height=${No}
        role="img"
        aria-label=${I.join("; ")}
        onPointerMove=${y}
        onPointerLeave=${()=>u(null)}
      >
        ${l>0&&a`${[0,f/2,f].map(b=>a`<path class="chart-grid" d=${`M${ce} ${$.y(b)}h${m}`} /><text
                  x=${ce-8}
                  y=${$.y(b)+4}
                  text-anchor="end"
                  >${v(b)}${r}</text
                >`)}
          ${h.map(({time:b,x:B})=>a`<text x=${B} y=${No-4} text-anchor="middle">${Ot(b,k.step)}</text>`)}
          ${s.map(b=>a`<${Va} line=${b} scale=${$} />`)}
          ${c!==null&&a`<path class="chart-cursor" d=${`M${$.x(p)} ${Fo}V${$.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var za=60,Ja=1e4;function Xa(t,e){let o=new Map;for(let{time:s,steps:r}of e)for(let{id:i,created:l,status:c}of r)l&&o.set(`created ${i}`,s),o.set(`${c} ${i}`,s);let n=s=>{let r=u=>o.get(`${u} ${s.id}`),i=st(s)?s.completed_at??r(s.status)??s.updated_at??0:1/0,l=s.status==="pending"?1/0:s.started_at??r("in_progress")??s.updated_at??0,c=Math.min(s.created_at??r("created")??0,i);return{task:s,created:c,started:Math.min(l,i),ended:i}};return new Map([...t].map(([s,r])=>[s,n(r)]))}function Qa(t,e){let o=(n,s)=>{let r=e.get(s);return r?.task.state==="completed"||r?.task.parent===n?r.ended:1/0};return new Map(Array.from(pn(t),([n,s])=>[n,s.reduce((r,i)=>Math.max(r,o(n,i)),0)]))}function Za(t,e){let o=r=>e.findLastIndex(i=>i<r)+1,n=new Array(e.length+1).fill(0);for(let[r,i]of t.filter(([l,c])=>l<c))n[o(r)]++,n[o(i)]--;let s=0;return e.map((r,i)=>s+=n[i])}function ti(t,e){let o=t.flatMap(({created:r,started:i,ended:l})=>[r,i,l]).filter(r=>r>0&&r<1/0),n=o.reduce((r,i)=>Math.max(r,i),o.length?0:e),s=o.reduce((r,i)=>Math.min(r,i),n-Ja);return Po(s,n,za)}function Bs(t,e,o){let n=Xa(t,e),s=Qa(t,n),r=[...n.values()].filter(({task:m})=>o(m)),{step:i,times:l}=ti(r,Date.now()),c=m=>Za(r.map(m),l),u=c(({task:m,created:$,ended:k})=>[$,m.state==="abandoned"?k:1/0]),d=c(({task:m,ended:$})=>[m.state==="completed"?$:1/0,1/0]),p=c(({created:m})=>[m,1/0]),f=c(({task:m,created:$,started:k})=>{let h=m.state==="blocked"?1/0:Math.min(k,s.get(m.id)??0);return[$,h===1/0&&m.state!=="blocked"?$:h]});return{times:l,step:i,total:u,completed:d,throughput:d.map((m,$)=>$?m-d[$-1]:0),blockedPercent:f.map((m,$)=>Math.round(100*m/(p[$]||1)))}}var js=1e3,ei=3e3,Ws=4,oi={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week","30 d":"month","90 d":"quarter","365 d":"year"},Et=t=>t==null?"\u2013":mt(t*1e3),Us=({figures:t})=>a`<dl class="figures">
    ${Object.entries(t).map(([e,o])=>a`<div>
          <dt>${e}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function ni(){let{entries:t}=Fe(),e=async()=>Bs(q(),t,D.value??(()=>!0)),{data:o}=R(e,[Gt.value,t,D.value],js);if(!o)return null;let{times:n,step:s,total:r,completed:i,throughput:l,blockedPercent:c}=o;return a`<${Ve}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      step=${s}
      lines=${[{name:"Planned",look:"blocked",values:r,shape:"line"},{name:"Completed",look:"completed",values:i,shape:"area"}]}
    />
    <${Ve}
      title="Throughput"
      note=${`Tasks completed per ${oi[mt(s)]??mt(s)}.`}
      times=${n}
      step=${s}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${Ve}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      step=${s}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function Ks(){return(Jt.value===void 0?"":"At the moment being replayed. ")+(D.value?"For the filtered tasks and what they wait for.":"")}function si(t){let e=D.value,n=(e&&[...q().values()].filter(s=>!st(s)&&e(s)))?.map(({id:s})=>s);return P("get_plan",{agents:t,goals:n,position:Jt.value})}function ri({samples:t,seconds:e,typical_seconds:o,left_out:n,overdue:s}){return t?e==null?"All the work that is left is failed or held, or waits for such work.":[`Going by ${E(t,"completed task")}, one takes about ${Et(o)}.`,n&&`The time leaves out ${E(n,"task")} that cannot go on yet.`,s&&`It allows that long again for ${E(s,"overdue task")}.`].filter(Boolean).join(" "):"A forecast needs a task that was claimed and then completed."}function ai({bottlenecks:t}){let e=({id:o,subject:n,holds_up:s})=>a`<li key=${o} class="bottleneck">
      <${W} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*s/t[0].holds_up}%`}}></span></span
      ><b>${v(s)}</b>
    </li>`;return a`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${Ks()}${" "}
      ${t.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${t.slice(0,6).map(e)}
    </ol>
  </section>`}function ii({plan:{forecast:t,order:e,waves:o,critical_path:n,unplannable:s},setAgents:r}){let i=({currentTarget:c})=>c.validity.valid&&r(c.valueAsNumber),l={"Time left":t.seconds===0?"None":Et(t.seconds),"Tasks left":v(e.length+s.length),Waves:a`<a ...${vt({view:null,waves:"1"})}>${v(o.length)}</a>`,"Critical path":a`<a ...${vt({view:null,critical:"1"})}
      >${E(n.length,"task")}</a
    >`};return a`<section class="tile" aria-label="Forecast">
    <div class="row">
      <h2>Forecast</h2>
      <span class="spacer"></span>
      <label class="row faint"
        >Agents<input
          type="number"
          required
          min="1"
          max="1000"
          defaultValue=${Ws}
          onInput=${i}
      /></label>
    </div>
    <p class="faint">${Ks()} ${ri(t)}</p>
    <${Us} figures=${l} />
  </section>`}function li(){let[t,e]=w(0);Mt(ei,()=>e(c=>c+1));let{data:o,error:n}=R(()=>Rt(`${en}/health`),[t]),s=o?.lock_wait?.count?o.lock_wait:{},r=o?.lock_holder,i={"Load time":Et(o?.load_seconds),"Write time":Et(o?.write_seconds),"Lock wait, median":Et(s.p50),"Lock wait, p99":Et(s.p99),"Working now":Ut(Yt.value),"Working at the peak":Math.max(o?.peak_concurrency??0,Ut(Yt.value))},l=r?`${r.who??"Another program"} has held the lock for ${Et(r.seconds)}.`:"The lock is free.";return a`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${n?.message??l}</p>
    <${Us} figures=${i} />
  </section>`}function ci(){let[t,e]=w(Ws),{data:o,error:n}=R(()=>si(t),[Gt.value,t,D.value],js);return a`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${ni} /></div>
      <div>
        ${n&&a`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&a`<${ai} bottlenecks=${o.bottlenecks} /><${ii} plan=${o} setAgents=${e} />`}
        <${li} />
      </div>
    </div>
  </div>`}var Hs=6;function ze(t,e,o=0){let{ref:n,height:s}=It(),[r,i]=w(0),l=C.value.at(-1);ct(()=>{let[m,$]=[n.current,t.indexOf(l)];if(!m||$<0)return;let k=($+1)*e+o-m.clientHeight;m.scrollTop=Math.min($*e,Math.max(m.scrollTop,k)),m.scrollIntoView({block:"nearest",inline:"nearest"})},[l]);let c=Math.max(0,Math.min(r,t.items.length)-Hs),u=Math.ceil((s||innerHeight)/e)+2*Hs,d=t.items.slice(c,c+u).map((m,$)=>({task:m,index:c+$})),p=()=>i(Math.floor((n.current?.scrollTop??0)/e)),f=d.some(({task:m})=>m.id===l)?`row-${l}`:null;return{rows:d,scroller:{ref:n,onScroll:p,"aria-activedescendant":f},size:{height:`${t.items.length*e}px`}}}var Je=()=>ut(()=>new Set(C.value),[C.value]);function qo(t){let e=C.value.filter(o=>o!==t);L(e.length<C.value.length?e:[...e,t])}function Gs(t,e){let o=t.indexOf(C.value[0]),n=o<0?e:o,s=t.items.slice(Math.min(n,e),Math.max(n,e)+1).map(({id:r})=>r);L(n>e?s.reverse():s,o>=0)}function Xe(t,e,o){let{id:n}=e.items[o];t.shiftKey?Gs(e,o):t.ctrlKey||t.metaKey?qo(n):L([n])}function Qe(t,e){if(t.target!==t.currentTarget)return;let[o,n,s]=[Be(t),e.indexOf(C.value.at(-1)),e.items.length-1],r={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:s};if(o in r&&s>=0){let i=Math.max(0,Math.min(s,r[o]));t.shiftKey?Gs(e,i):L([e.items[i].id],n>=0)}else if(o==="Ctrl A")L(e.items.map(({id:i})=>i).reverse());else if(o==="Enter")Ln();else return;t.preventDefault()}var Ys=()=>a`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${xe}>Clear the filter</button>
  </div>`;var zs=96;function Vs(t){return["release","reopen","retry","resume"].find(o=>ye(t,o,_.user))}var ui=[{states:["blocked"],arrive:Vs},{states:["held"],arrive:()=>"hold"},{states:["ready"],arrive:Vs},{states:["in_progress"],arrive:()=>"claim"},{states:["failed",...sn.filter(t=>t!=="failed")],arrive:()=>"fail"},{states:nn("finished"),arrive:()=>"complete"}],pi=(t,e)=>+!t.stuck-+!e.stuck||t.priority-e.priority,di=(t,e)=>(e.completed_at??0)-(t.completed_at??0),ue=[];function mi(t,e){let o=t.arrive(e);return o?"asks"in V[o]&&!$e[o].states.includes(e.state)?Re(V[o].label,e):void 0:bt(e)??`To block ${g(e.id)}, make it wait for another task.`}function fi(t,e){let o=ue.filter(i=>!t.states.includes(i.state)),n=e.firstElementChild;ue=[];let s=o.map(i=>mi(t,i)).find(Boolean);if(s)return $t(s,n.getBoundingClientRect());let r=o.flatMap(i=>{let l=t.arrive(i);return l?{action:V[l],id:i.id}:[]});r.length&&vo(r,n)}function $i(t){let e={ArrowLeft:-1,ArrowRight:1}[t.key];if(!e||t.altKey)return;t.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(t.target)+e],s=n?.getBoundingClientRect().top,r=[...n?.querySelectorAll(".card")??[]].find(i=>i.getBoundingClientRect().top>=s);n?.focus(),r&&L([r.dataset.id??""],!0)}function hi({task:t,lane:e,index:o,total:n,selected:s,onClick:r}){let i=c=>{ue=s?gt():[t],c.dataTransfer?.setData("text/plain",`${g(t.id)} ${t.subject}`)},l=J(t);return a`<div
    id=${`row-${t.id}`}
    class="card"
    role="option"
    aria-selected=${s}
    aria-posinset=${o+1}
    aria-setsize=${n}
    data-id=${t.id}
    data-state=${t.state}
    data-look=${l}
    draggable=${S.value}
    style=${{top:`${o*zs}px`}}
    onClick=${r}
    onDragStart=${i}
    onDragEnd=${()=>ue=[]}
  >
    <p title=${t.subject}>${t.subject}</p>
    <div class="row">
      <span class="id">${g(t.id)}</span>
      ${t.priority!==cn&&a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`}
      <span class="spacer"></span>
      ${l!==e.states[0]?a`<${ht} task=${t} />`:t.owner?a`<${X} name=${t.owner} />`:t.labels?.length?a`<span class="tag clip">${t.labels[0]}</span>`:null}
    </div>
  </div>`}function gi({state:t,tasks:e}){let o=new Map([[t,0]]);for(let s of e.map(rn))o.set(s,(o.get(s)??0)+1);let n=Array.from(o,([s,r])=>s===t?v(r):`${v(r)} ${Kt(s,r)}`).join(" + ");return a`<span class="faint clip" title=${n}>${n}</span>`}function bi({lane:t}){let[[e],o]=[t.states,D.value],n=Qo(h=>t.states.includes(h.state)&&(!o||o(h)),[o]),s=kt(n,e==="completed"?di:pi),{rows:r,scroller:i,size:l}=ze(s,zs),[c,u]=w(!1),d=Je(),p=s.items.length,f=h=>{ue.every(y=>t.states.includes(y.state))||(h.preventDefault(),u(!0))},m=h=>{h.preventDefault(),u(!1),fi(t,h.currentTarget)},$=C.value.length?s.indexOf(C.value.at(-1))>=0:p>0,k={role:"listbox","aria-label":z[e].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":$?"":null};return a`<section
    class="column"
    data-column=${e}
    data-over=${c}
    onDragEnter=${f}
    onDragOver=${f}
    onDragLeave=${()=>u(!1)}
    onDrop=${m}
  >
    <h2 class="row">
      <${K} look=${e} />${z[e].word}<${gi}
        state=${e}
        tasks=${s.items}
      />
    </h2>
    <div
      class="cards"
      onKeyDown=${h=>Qe(h,s)}
      ...${i}
      ...${p?k:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${r.map(({task:h,index:y})=>a`<${hi} key=${h.id} task=${h} lane=${t} index=${y} total=${p} selected=${d.has(h.id)} onClick=${M=>Xe(M,s,y)} />`)}
      </div>
      ${!p&&a`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function wi(){return a`<div class="view board" onKeyDown=${$i}>
    ${ui.map(t=>a`<${bi} lane=${t} />`)}
  </div>`}var Bo=36,yi,Js=ke("sort"),vi=()=>!0,ki=t=>!!t.phase,Ze=t=>(e,o)=>+!t(e)-+!t(o)||(yi??=new Intl.Collator([],{numeric:!0})).compare(t(e)??"",t(o)??""),pe=t=>(e,o)=>t(e)-t(o),Si=pe(t=>he.indexOf(J(t)));function xi({labels:t}){let e=t.slice(0,t.slice(0,2).join("").length>18?1:2),o=t.length-e.length;return a`${e.map(n=>a`<span class="tag clip">${n}</span>`)}
  ${o>0&&a`<span class="id" title=${t.join(", ")}>+${o}</span>`}`}var to={id:{title:"ID",order:An,cell:t=>a`<span class="id clip">${g(t.id)}</span>`},subject:{title:"Subject",order:Ze(t=>t.subject),cell:t=>a`<span class="clip" title=${t.subject}>${t.subject}</span>`},state:{title:"State",order:(t,e)=>Si(t,e)||t.priority-e.priority,cell:t=>a`<${ht} task=${t} />`},owner:{title:"Owner",order:Ze(t=>t.owner),cell:t=>t.owner&&a`<${X} name=${t.owner} />`},priority:{title:"Priority",order:pe(t=>t.priority),cell:t=>a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`},labels:{title:"Labels",order:Ze(t=>t.labels?.[0]),cell:({labels:t=[]})=>a`<${xi} labels=${t} />`},phase:{title:"Phase",order:Ze(t=>t.phase),cell:t=>a`<span class="clip">${t.phase}</span>`},waits:{title:"Waits for",order:pe(t=>-t.waiting_on.length),cell:t=>t.waiting_on.length||""},blocks:{title:"Blocks",order:pe(t=>-t.blocks.length),cell:t=>t.blocks.length||""},updated:{title:"Updated",order:pe(t=>-(t.updated_at??0)),cell:t=>t.updated_at?a`<${Y} time=${t.updated_at} />`:""}},Ti=({by:t,reversed:e})=>a`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(to).map(([o,{title:n}])=>a`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===t?e?"descending":"ascending":null}
        >
          <button onClick=${()=>U({sort:o===t&&!e?`-${o}`:o})}>
            ${n}${o===t&&a`<${O} name=${e?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function _i({task:t,index:e,selected:o,onClick:n}){let s=r=>{r.stopPropagation(),qo(t.id)};return a`<div
    id=${`row-${t.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${e+2}
    aria-selected=${o}
    data-id=${t.id}
    data-state=${t.state}
    style=${{top:`${e*Bo}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${s}>
      <span class="tick" data-checked=${o}><${O} name="check" /></span>
    </div>
    ${Object.entries(to).map(([r,{cell:i}])=>a`<div role="gridcell" data-column=${r}>${i(t)}</div>`)}
  </div>`}function Ci(){let t=Js.value?.replace(/^-/,"")??"",[e,o]=Object.hasOwn(to,t)?[t,t!==Js.value]:["state",!1],{order:n}=to[e],s=ut(()=>o?((p,f)=>n(f,p)):n,[n,o]),r=kt(D.value??vi,s),{rows:i,scroller:l,size:c}=ze(r,Bo,Bo),u=Je(),d=kt(ki).items.length>0;return a`<div class="view">
    <div
      class="table"
      role="grid"
      data-phased=${d}
      aria-label="Tasks"
      aria-multiselectable="true"
      aria-rowcount=${r.items.length+1}
      tabindex="0"
      data-keyboard
      hidden=${!r.items.length}
      onKeyDown=${p=>Qe(p,r)}
      ...${l}
    >
      <${Ti} by=${e} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${i.map(({task:p,index:f})=>a`<${_i} key=${p.id} task=${p} index=${f} selected=${u.has(p.id)} onClick=${m=>Xe(m,r,f)} />`)}
      </div>
    </div>
    ${!r.items.length&&a`<${Ys} />`}
  </div>`}var Oi={permission:{operation:"answer_request",label:"Answer",done:"Answered"},question:{operation:"answer_request",label:"Answer",done:"Answered"},review:{operation:"request_changes",label:"Send back",done:"Sent back"}},Xs={question:"Your answer\u2026",review:"What should the agent change?"};function jo({task:t,request:e}){let{kind:o,choices:n=[]}=e,{operation:s,label:r,done:i}=Oi[o],{field:l,isEmpty:c,send:u}=Oe(`reply/${t.id}`);if(!S.value)return null;let d={task_id:t.id,version:t.version},p=h=>F(`${i} ${g(t.id)}`,s,{...d,text:h}),f=()=>F(`Approved ${g(t.id)}`,"approve_work",d),m=h=>{h.preventDefault(),x(h.currentTarget,()=>u(p))},$=(h,y,M="")=>a`<button
      key=${h}
      type="button"
      class=${`button ${M}`}
      onClick=${Dt(I=>x(I,y))}
    >
      <span class="clip">${h}</span>
    </button>`,k=n.map(h=>$(h,()=>p(h)));return o==="permission"?a`<div class="request-form"><div class="row wrap">${k}</div></div>`:a`<form class="request-form" onSubmit=${m} onKeyDown=${se}>
    <textarea rows="2" aria-label=${Xs[o]} placeholder=${Xs[o]} ...${l} />
    <div class="row wrap">
      ${o==="review"&&$("Approve",f,c?"primary":"")}
      <button class=${`button ${c?"":"primary"}`} disabled=${c}>${r}</button>
      ${k}
    </div>
  </form>`}function Qs({task:t,detail:e}){let{request:o}=t;if(!o)return null;let n=e?.task.request,{text:s}=n?.asked_at===o.asked_at?n:o;return a`<section
    class="callout request"
    aria-label=${z[o.kind].word}
    data-look=${o.kind}
  >
    <div class="row">
      <${X} name=${o.asked_by} /><${Y} time=${o.asked_at} />
    </div>
    <p class="plain-text request-text" tabindex="0">${s}</p>
    <${jo} task=${t} request=${o} />
  </section>`}var tr=$e.retry.states,Ei=[...tr,"missing","invalid","circular","rewound"],de=(t,e,o=t.label,n)=>({label:o,run:s=>Tt(t,[e],s,n)}),Wo=(t,e)=>({label:`Stop ${g(t)} waiting for ${g(e)}`,run:()=>it(t,e,!1)}),Bt=(t,e)=>_.can_administer?[{label:t,run:()=>F("Repaired the store","doctor",e)}]:[];function Ri(t){return t.stale?[de(V.release,t.id,"Release",{[t.id]:t.owner})]:t.state==="held"?[de(V.resume,t.id)]:[de(V.retry,t.id),de(V.abandon,t.id)]}function Ai(t,{kind:e,task_id:o}){let n=t.waiting_on.includes(o)?[Wo(t.id,o)]:[];return tr.includes(e)?[de(V.retry,o,`Retry ${g(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>L([t.id])}]}function Li({kind:t,task_id:e,file:o,related:n=[]}){if(t==="cycle"){let s=i=>n.includes(i);return[...new Set(n)].flatMap(i=>(q().get(i)?.blocked_by??[]).filter(s).map(l=>Wo(i,l))).slice(0,4)}return t==="interrupted"||t==="damaged_history"?Bt("Dismiss",{fix:!0}):e?t==="missing_blocker"?n.map(s=>Wo(e,s)):t==="missing_parent"?[{label:"Clear the parent",run:()=>F(`Cleared the parent of ${g(e)}`,"update_task",{task_id:e,parent:""})}]:t==="rewound"?[...Bt("Accept the file",{accept:[e]}),...Bt("Restore the newer version",{revert:[e]})]:t==="conflict"?[...Bt("Keep it as it is",{accept:[e]}),...Bt("Take the other side",{revert:[e]})]:q().get(e)?.subject===o?[]:Bt("Repair the file",{fix:!0}):[]}var Uo=({heading:t,words:e,remedies:o})=>a`<li class="attention-item">
    ${t} ${e&&a`<p class="faint plain-text">${so(e)}</p>`}
    ${S.value&&o.length>0&&a`<div class="row wrap">
        ${o.map(({label:n,run:s})=>a`<button key=${n} class="button" onClick=${Dt(r=>x(r,()=>s(r)))}>${n}</button>`)}
      </div>`}
  </li>`;function Mi({task:t}){let{failed:e,aborted:o,abandoned:n}=Yt.value,s=()=>P("explain_task",{task_id:t.id}),{data:r}=R(s,[t,e,o,n,Vt.value]),i=r?.root_causes.find(({kind:l})=>Ei.includes(l));return a`<${Uo}
    heading=${a`<${W} id=${t.id} />`}
    words=${i?.message??bt(t)}
    remedies=${i?Ai(t,i):[]}
  />`}function Ii(t){return t.request?a`<li key=${t.id} class="attention-item">
      <${W} id=${t.id} />
      <p class="faint plain-text">${t.request.text}</p>
      <${jo} task=${t} request=${t.request} />
    </li>`:t.stuck?a`<${Mi} key=${t.id} task=${t} />`:a`<${Uo}
    key=${t.id}
    heading=${a`<${W} id=${t.id} />`}
    words=${t.state==="held"?t.hold:bt(t)}
    remedies=${Ri(t)}
  />`}function Di(t){let{task_id:e,file:o,message:n,remedy:s,kind:r}=t,i=S.value?Li(t):[],l=e&&r!=="damaged"?a`<${W} id=${e} />`:a`<span class="task-link"
          ><${K} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return a`<${Uo}
    key=${n}
    heading=${l}
    words=${i.length?n:`${n}
${s}`}
    remedies=${i}
  />`}var Zs=({title:t,items:e,each:o})=>e.length>0&&a`<${H} title=${t} count=${e.length}
    ><${N} items=${e} each=${o}
  /><//>`;function Pi(){let{items:t}=kt(we),e=mn.value-Vt.value.length,o=a`<label class="row faint"
    ><input
      type="checkbox"
      checked=${Nt()}
      onClick=${n=>(n.preventDefault(),setTimeout(De))}
    />Notify me</label
  >`;return a`<${Pt}
    label="Needs attention"
    heading=${a`<h2>Needs attention</h2>`}
    tools=${o}
    close=${()=>U({side:null})}
  >
    <${Zs} title="Problems" items=${Vt.value} each=${Di} />
    ${e>0&&a`<p class="faint">${so(`\`taskweb doctor\` lists ${e} more.`)}</p>`}
    ${he.map(n=>a`<${Zs} title=${z[n].word} items=${t.filter(s=>J(s)===n)} each=${Ii} />`)}
    ${!t.length&&!Vt.value.length&&a`<div class="blank">
        <${K} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, reviews, and failed, stale, stuck, held and damaged tasks are listed here.</p>
      </div>`}
  <//>`}var Ni=2e3;function Fi(t){return t.startsWith("diff ")?"file":{"+":"added","-":"removed","@":"hunk"}[t[0]]??"context"}function qi({patch:t}){let[e,o]=w(Ni),n=t.replace(/^(diff .*\n(?:(?:new|deleted) file .*\n)?)index .*\n(?:--- .*\n\+\+\+ .*\n)?/gm,"$1").trimEnd().split(`
`),s=n.slice(0,e).map(r=>a`<span data-line=${Fi(r)}>${`${r}
`}</span>`);return a`<pre class="patch" role="group" aria-label="Patch" tabindex="0" children=${s} />
    ${n.length>e&&a`<button class="button quiet" onClick=${()=>o(1/0)}>
        Show all ${v(n.length)} lines
      </button>`}`}var Bi=({path:t,added:e,removed:o})=>a`<li key=${t} class="row changed-file">
    <code class="clip" title=${t}>${t}</code><span class="spacer"></span>
    <span class="faint"
      >${e===null?"binary":`+${v(e)} \u2212${v(o??0)}`}</span
    >
  </li>`,ji=t=>P("get_changes",{task_id:t}).catch(e=>{if(!(e instanceof j&&e.code==="task_invalid_state"))throw e});function er({task:t}){let{data:e,error:o}=R(()=>ji(t.id),[t.version]),[n,s]=w(!1);return o?a`<p class="form-error" role="alert">${o.message}</p>`:e?.files.length?a`<${H}
    title="Changes"
    count=${e.files.length}
    tool=${a`<code class="faint" title=${e.commit}>${e.commit.slice(0,8)}</code>`}
  >
    <${N} items=${e.files} each=${Bi} />
    ${n||t.request?.kind==="review"?a`<${qi} patch=${e.patch} />`:a`<button class="button quiet unfold" onClick=${()=>s(!0)}>
            Show the patch
          </button>`}
    ${e.clipped&&a`<p class="faint">This is cut short. Git has all of it, in that commit.</p>`}
  <//>`:null}var Wi={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]},Ui=400,Ki=20,or=5e4,Hi=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,Gi=t=>t.split("\r").findLast(Boolean)??"",Yi=t=>t.replace(Hi,"").split(`
`).map(Gi).join(`
`);function Vi(t,e){let[o,n]=w(void 0),[s,r]=w("");return ct(()=>{let[i,l,c]=["",0,e.outcome==="running"?Ki:1];async function u(){let p=await P("read_log",{task_id:t,attempt:e.number,offset:l});[i,l]=[i+p.text,p.offset],p.running||c--,n(f=>f&&!p.text&&!p.tail?f:{text:i,tail:p.tail}),r("")}async function d(){for(;c>0;)document.hidden||await u().catch(({message:p})=>r(p)),await new Promise(p=>setTimeout(p,Ui))}return d(),()=>{c=0}},[]),{log:o,error:s}}function zi({text:t,tail:e}){let o=e?.omitted?`
\u2026 ${v(e.omitted)} bytes left out \u2026
`:"";return t+o+(e?.text??"")}function Ji({id:t,attempt:e}){let{log:o,error:n}=Vi(t,e),[s,r]=w(!1),i=nt(null),l=nt(!0);fe(()=>{l.current&&i.current?.scrollTo(0,i.current.scrollHeight)},[o]);let c=({currentTarget:f})=>{l.current=f.scrollHeight-f.scrollTop-f.clientHeight<8},u=o?zi(o):"",d=!s&&u.length>or,p=e.outcome==="running"?"No output yet.":"It printed nothing.";return a`${u?a`<pre
          class="run-log"
          ref=${i}
          role="log"
          aria-live="off"
          aria-label=${`Log of attempt ${e.number}`}
          tabindex="0"
          onScroll=${c}
          children=${Yi(d?u.slice(-or):u)}
        />`:o&&a`<p class="faint">${p}</p>`}
  ${d&&a`<button class="button quiet" onClick=${()=>r(!0)}>Show from the start</button>`}
  ${n&&a`<p class="form-error" role="alert">${n}</p>`}`}function Xi({id:t,attempt:e,open:o,toggle:n}){let{started_at:s,ended_at:r,gist:i}=e,[l,c]=Wi[e.outcome];return a`<li class="run">
    <button class="run-title" aria-expanded=${o} title=${e.agent} onClick=${n}>
      <${K} look=${c} /><b>Attempt ${e.number}</b>
      <span class="clip">${l}${r&&` after ${mt(r-s)}`}</span>
      <span class="spacer"></span><${Y} time=${s} />
    </button>
    ${i&&a`<p class="run-reason plain-text">${i}</p>`}
    ${o&&a`<${Ji} key=${e.outcome==="lost"} id=${t} attempt=${e} />`}
  </li>`}function nr({task:t,detail:e}){let o=!!e,{data:n}=R(async()=>o?P("list_attempts",{task_id:t.id}):void 0,[t.version,t.stale,o]),[s,r]=w(void 0),i=n?.attempts.toReversed()??[];if(!i.length)return null;let l=s??i[0].number,c=d=>x(d.currentTarget,()=>te("stop_run",{task_id:t.id,attempt:i[0].number,force:!0})),u=S.value&&i[0].outcome==="running";return a`<${er} task=${t} /><${H}
      title="Attempts"
      count=${i.length}
      tool=${u&&a`<button class="button" onClick=${c}>Stop</button>`}
    >
      <ul>
        ${i.map(d=>a`<${Xi}
              key=${d.number}
              id=${t.id}
              attempt=${d}
              open=${d.number===l}
              toggle=${()=>r(d.number===l?0:d.number)}
            />`)}
      </ul>
    <//>`}var sr=200,Qi=700,ar=({safe:t,text:e})=>t?a`<div class="markdown" dangerouslySetInnerHTML=${{__html:t}}></div>`:a`<p class="plain-text">${e}</p>`,Zi=({detail:t})=>t?.task.notice&&a`<p class="faint">${t.task.notice}</p>`;function tl({task:t}){let e=(s,r)=>a`<button
      class="tag clip"
      title=${`Filter by this ${s}`}
      onClick=${()=>Se(s,r)}
    >
      ${r}
    </button>`,o=s=>s&&a`<${Y} time=${s} />`,n=Object.entries({Owner:t.owner&&a`<${X} name=${t.owner} />`,Priority:a`${pt[t.priority]} <span class="faint">P${t.priority}</span>`,Parent:t.parent&&a`<${W} id=${t.parent} />`,Labels:t.labels?.length&&t.labels.map(s=>e("label",s)),Phase:t.phase&&e("phase",t.phase),"Not before":t.not_before&&at(t.not_before),Created:o(t.created_at),Started:o(t.started_at),"Lease ends":t.lease_expires_at&&at(t.lease_expires_at),"Kept work":t.work?.place&&a`<span class="plain-text">${t.work.place}</span>`,Completed:o(t.completed_at)}).filter(([,s])=>s);return a`<dl class="properties">
    ${n.map(([s,r])=>a`<dt>${s}</dt>
          <dd>${r}</dd>`)}
  </dl>`}function rr({task:t,detail:e,field:o}){let[n,s]=w(!1),r=(e?.task??t)[o];if(!r)return null;let i=!n&&r.length>Qi;return a`<${H} title=${rt(o)}>
    <div class=${i?"folded":""} onFocusIn=${()=>s(!0)}>
      <${ar} safe=${e?.html[o]} text=${r} />
    </div>
    ${i&&a`<button class="button quiet unfold" onClick=${()=>s(!0)}>Show all</button>`}
  <//>`}function el({id:t}){let e=`note/${t}`,{field:o,isEmpty:n,send:s}=Oe(e),r=l=>F(`Added a note to ${g(t)}`,"update_task",{task_id:t,note:l},{source:e,remarks:xt});return a`<form class="note-form" onSubmit=${l=>{l.preventDefault(),x(l.currentTarget,()=>s(r))}} onKeyDown=${se}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      ...${o}
    />
    ${!n&&a`<button class="button primary">Add note</button>`}
  </form>`}function ol({task:t,detail:e}){let o=(e?.task??t).notes??[],n=S.value&&!t.gone&&t.state!=="invalid";return!o.length&&!n?null:a`<${H} title="Notes" count=${o.length}>
    ${o.map((s,r)=>a`<article class="note">
          <div class="row">
            <${X}
              name=${s.author||"unknown"}
            />${s.time?a`<${Y} time=${s.time} />`:null}
          </div>
          <${ar} safe=${e?.html.notes[r]} text=${s.text} />
        </article>`)}
    ${n&&a`<${el} key="form" id=${t.id} />`}
  <//>`}function nl({task:t,detail:e}){let o=Object.entries((e?.task??t).metadata??{});return o.length?a`<${H} title="Metadata">
    <dl class="properties">
      ${o.map(([n,s])=>a`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof s=="string"?s:JSON.stringify(s)}
            </dd>`)}
    </dl>
  <//>`:null}function sl({task:t}){let{data:e}=R(()=>_t({task_id:t.id,limit:sr}),[t]);if(!e?.entries.length)return null;let o=({position:n,time:s,actor:r,verb:i,detail:l})=>a`<li key=${n} class="history-row">
      <span><b>${r}</b> ${i} this${l&&`: ${Te(l)}`}</span
      ><${Y} time=${s} />
    </li>`;return a`<${H} title="History">
    <${N} items=${e.entries.toReversed()} each=${o} />
    ${e.more&&a`<p class="faint">These are the latest ${sr} changes.</p>`}
  <//>`}var ir=[Qs,hs,Zi,tl,Wn,bs,nr,t=>a`<${rr} field="result" ...${t} />`,t=>a`<${rr} field="description" ...${t} />`,ws,ys,vs,ol,nl,sl];var rl=400,lr=["Abandon","Delete"],al=["Approve","Send back"],eo=()=>L([]);function cr({chosen:t}){let e=t.length>1,o=t[0]?.request?.kind==="review"?[...lr,...al]:lr,n=S.value?Le(t).filter(({action:s})=>e||!o.includes(s.label)):[];return a`<div class="side-actions row wrap">
    ${n.map(({action:s,ids:r})=>a`<button
          key=${s.label}
          class="button"
          title=${s.key&&`${s.label} (${s.key})`}
          onClick=${Dt(i=>Tt(s,r,i))}
        >
          ${s.label}${e&&a` <span class="faint">${r.length}</span>`}
        </button>`)}
  </div>`}function ur(){return a`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:e})=>Q({title:"Task actions",anchor:e,choices:()=>qt(ae(),{anchor:e})})}
  >
    <${O} name="more" />
  </button>`}function il({task:t}){let e=yt.value?`?at=${Jt.value}`:"",o=`${ot(_.store??"")}/tasks/${encodeURIComponent(t.id)}/detail${e}`,n=!t.gone&&t.state!=="invalid",{data:s,error:r}=R(async()=>n?Rt(o):void 0,[Gt.value],rl),i=()=>Me(t.id),l=Xt.value==="attention"&&a`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${eo}>
      <${O} name="left" />
    </button>`;return a`<${Pt}
    label="Task"
    heading=${a`${l}<span class="id">${g(t.id)}</span><${ht} task=${t} />`}
    tools=${a`${S.value&&n&&a`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${i}><${O} name="edit" /></button>`}<${ur} />`}
    close=${eo}
  >
    <h2 class="side-title">${t.subject}</h2>
    <${cr} chosen=${[t]} />
    ${r&&!s&&a`<p class="form-error" role="alert">${r.message}</p>`}
    ${ir.map(c=>a`<${c} task=${t} detail=${n?s:void 0} />`)}
  <//>`}var ll=()=>a`<${Pt}
    label="Selection"
    heading=${a`<h2>${Ae(C.value)} selected</h2>`}
    tools=${a`<${ur} />`}
    close=${eo}
  >
    <${cr} chosen=${gt()} />
    <${N}
      first=${20}
      items=${C.value}
      each=${t=>a`<li key=${t}><${W} id=${t} /></li>`}
    />
  <//>`,cl=({id:t})=>a`<${Pt} label="Task" heading=${a`<span class="id">${g(t)}</span>`} close=${eo}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${yt.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function ul(){let[t,...e]=C.value;if(e.length)return a`<${ll} />`;let o=dt(t);return o?a`<${il} key=${t} task=${o} />`:a`<${cl} id=${t} />`}var pl="spec-kit, Kiro, OpenSpec, Beads, Task Master, Backlog.md, Ralph, superpowers and Cursor",dl=`- [x] T1 Design the page
- [ ] T2 Build it (depends on T1)
- [ ] T3 Ship it (after T2)`,me=Wt(!1),oo=Wt(null);async function Ko(t,e=()=>({})){me.value=!0,oo.value=null;try{let{result:o}=await on(`/home/${t}`,await e());location.assign(ot(o.store))}catch(o){if(!(o instanceof j))throw o;oo.value={way:t,message:o.message}}finally{me.value=!1}}var mr=t=>Ko("plan",()=>{if(t.length===1)return Eo(t[0]);throw new j({code:"invalid_arguments",message:"Drop one file at a time."})});function ml(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.length&&mr(t.files),t.click()}function fr({plan:t}){let e=o=>{o.dataTransfer?.types.includes("Files")&&(o.preventDefault(),o.stopPropagation(),document.documentElement.classList.toggle("dropping",o.type==="dragover"),o.type==="drop"&&mr(o.dataTransfer.files))};return t?{onDragOver:e,onDragLeave:e,onDrop:e}:{}}var fl=t=>t?.scrollIntoView({block:"nearest"}),$r=({way:t})=>oo.value?.way===t&&a`<p class="form-error" role="alert" ref=${fl}>${oo.value.message}</p>`;function $l(){let[t,e]=w("");return a`<form class="store plan-form" onSubmit=${n=>{n.preventDefault(),Ko("plan",()=>({content:t}))}}>
    <h3>Drop or paste a plan</h3>
    <label class="field">
      A Markdown checklist, a CSV table, or a file from any of these tools
      <textarea
        aria-label="Text of the plan"
        spellcheck=${!1}
        placeholder=${dl}
        value=${t}
        onInput=${n=>e(n.currentTarget.value)}
      ></textarea>
    </label>
    <${$r} way="plan" />
    <div class="row">
      <button class="button primary" disabled=${me.value||!t.trim()}>
        Show the plan
      </button>
      <button type="button" class="button" disabled=${me.value} onClick=${ml}>
        Choose a file…
      </button>
    </div>
  </form>`}var pr=({way:t,title:e,action:o,children:n})=>a`<div class="store offer">
    <h3>${e}</h3>
    <p class="faint">${n}</p>
    <${$r} way=${t} />
    <button class="button" disabled=${me.value} onClick=${()=>Ko(t)}>${o}</button>
  </div>`,dr=({title:t,command:e,children:o})=>a`<div>
    <h3>${t}</h3>
    <p class="faint">${o}</p>
    <pre><code>${e}</code></pre>
  </div>`;function hr({offers:t,first:e,awaitsLists:o}){if(!t.demo){let n=_.read_only?"This server only reads.":"An administrator can add one.";return e&&a`<section class="first">
        <h2>Nothing to show yet</h2>
        <p class="lead">Plans and stores appear here as soon as you can view one. ${n}</p>
      </section>`}return a`<section class=${e?"first":""} aria-label="Ways to begin">
    <h2>${e?"See your plan as a live graph":"Add another"}</h2>
    <p class="lead">
      ${e&&"None has been found here yet. "}Plans from ${pl} appear by themselves.
    </p>
    <div class="ways">
      ${t.plan&&a`<${$l} />`}
      <${pr} way="demo" title="Look around first" action="Open the demo">
        Watch simulated agents work through a sample plan.
      <//>
      ${t.store_in&&a`<${pr} way="store" title="Begin with no tasks" action="Start a store">
          Makes a task folder in <b>${t.store_in}</b>, for you and your agents to fill.
        <//>`}
    </div>
    <div class="advice">
      <${dr} title="See another project" command=${`${_.command} serve --port 0`}>
        Run this in its folder. It opens beside this page.
      <//>
      ${o&&a`<${dr}
          title="See Claude Code’s tasks"
          command="CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude"
        >
          It keeps a list only when started like this. The list then appears here.
        <//>`}
    </div>
  </section>`}var hl=2e3,Ho=4,no=48,gl={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},gr=Wt(_.home),Go=new URLSearchParams;async function br(){let t=String(Go);try{let e=await hn(`/home?${t}`);t===String(Go)&&(gr.value=e),Ht.value="live"}catch(e){if(!(e instanceof j))throw e;Ht.value=e.details.status===401?"signed-out":"lost"}}var wr=(t,e)=>()=>(Go.set(t.id,String(e)),br());function bl({names:t,busy:e}){let o=e?"An unnamed agent is working":"Nobody is working";if(!t.length)return a`<span class="faint">${o}</span>`;let n=t.length-Ho;return a`<span class="avatars"
      >${t.slice(0,Ho).map(s=>a`<${Bn} name=${s} />`)}</span
    >
    <span class="clip"
      >${t.slice(0,Ho).join(", ")}${n>0&&` and ${n} more`}</span
    >`}function wl({counts:t,look:e}){let[o,n]=[At(t,e),ln(e)];if(!o)return null;let s=n?At(t,n):0;return a`<span class="row" data-count=${e}>
    <${K} look=${e} /><b>${v(o)}</b>${Kt(e,o)}
    ${n&&s>0&&` (${v(s)} ${Kt(n,s)})`}
  </span>`}var yl=({store:{name:t,title:e,unreadable:o}})=>a`<li>
    <a class="store" href=${ot(t)}>
      <div class="row">
        <h3 class="clip">${e}</h3>
        <span class="spacer"></span>
        <${K} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function vl({store:t,tagged:e}){if(t.unreadable)return a`<${yl} store=${t} />`;let{name:o,title:n,layout:s,counts:r,working:i,updated_at:l,problems:c,plan:u}=t,d=!u&&e&&gl[s];return a`<li>
    <a class="store" href=${ot(o)}>
      <div class="row">
        <h3 class="clip" title=${n}>${n}</h3>
        ${d&&a`<span class="tag">${d}</span>`}
        <span class="spacer"></span>
        <span class="faint">${E(be(r),"task")}</span>
      </div>
      <${jn} counts=${r} />
      <div class="store-counts">
        ${an.map(p=>a`<${wl} counts=${r} look=${p} />`)}
        ${c>0&&a`<span class="row"><${K} look="invalid" /><b>${E(c,"problem")}</b></span>`}
      </div>
      <div class="row">
        ${u?a`<span class="clip faint" title=${u.file}>${`${u.archived?"Archived ":""}${u.tool} plan`}</span>`:a`<${bl} names=${i} busy=${Ut(r)>0} />`}
        <span class="spacer"></span>
        ${l?a`<${Y} time=${l} />`:null}
      </div>
    </a>
  </li>`}function yr({section:t}){let{kind:e,stores:o,total:n}=t,s=n-o.length,r=s>no?`${no} of ${v(s)}`:s;return a`<ul class="stores">
      ${o.map(i=>a`<${vl} key=${i.name} store=${i} tagged=${e!=="lists"} />`)}
    </ul>
    ${s>0&&a`<button class="button unfold quiet" onClick=${wr(t,o.length+no)}>Show ${r} more</button>`}`}function kl({section:t}){let e=t.stores.length>0;return a`<section class="finished" aria-label=${`Finished in ${t.title}`}>
    <button
      class="button unfold quiet"
      aria-expanded=${e}
      onClick=${wr(t,e?0:no)}
    >
      <${O} name=${e?"down":"right"} />${v(t.total)} finished or archived
    </button>
    ${e&&a`<${yr} section=${t} />`}
  </section>`}function Sl({section:t}){return t.kind==="finished"?a`<${kl} section=${t} />`:a`<section aria-label=${t.title}>
    <h2>${t.title}</h2>
    ${t.total?a`<${yr} section=${t} />`:a`<p class="faint">No plan here has work left.</p>`}
  </section>`}function xl(){Mt(hl,br);let{sections:t,offers:e,watches_lists:o}=gr.value,n=o&&!t.some(({kind:s})=>s==="lists");return a`<main class="home" ...${fr(e)}>
    <div>
      ${t.map(s=>a`<${Sl} key=${s.id} section=${s} />`)}
      <${hr} key="begin" offers=${e} first=${!t.length} awaitsLists=${n} />
    </div>
  </main>`}function Tl({entry:{position:t,time:e,actor:o,verb:n,detail:s,id:r,subject:i,count:l,undone:c}}){let u=({currentTarget:d})=>x(d,()=>yo(p=>F(`Undid a change to ${g(r)}`,"undo",{position:t,force:p})));return a`<li class="activity-entry" data-position=${t}>
    <${X} name=${o} /><span class="verb">${n}</span>
    <${W} id=${r} subject=${i} />
    <span class="faint clip detail"
      >${[l>1&&`and ${E(l-1,"more task")}`,Te(s)].filter(Boolean).join(" \xB7 ")}</span
    >
    ${c&&a`<span class="tag">undone</span>`}
    ${S.value&&!c&&a`<button class="button quiet square reveal" aria-label="Undo this change" title="Undo this change" onClick=${u}><${O} name="undo" /></button>`}
    <a
      class="button quiet square reveal"
      aria-label="Replay from here"
      title="Replay from here"
      ...${vt({view:null,at:String(t)})}
      ><${O} name="history"
    /></a>
    <${Y} time=${e} />
  </li>`}function vr({history:{entries:t,more:e,loading:o,error:n,loadEarlier:s},passes:r}){let i=t.filter(c=>[c,...c.steps].some(({id:u})=>r(u))).reverse(),l=c=>a`<${Tl} key=${c.position} entry=${c} />`;return a`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${e&&a`<button class="button quiet" onClick=${s}>Load earlier history</button>`}
      <button class="button" onClick=${qe}><${O} name="history" />Replay</button>
    </div>
    ${i.length?a`<div class="activity"><${N} first=${60} items=${i} each=${l} /></div>`:a`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var Yo="No owner";function _l(t,e){let o=new Map(Array.from(e,([s,{owner:r}])=>[s,r])),n=t.flatMap(({time:s,steps:r})=>r.map(i=>({...i,time:s})));for(let s of n.toReversed())s.owner??=o.get(s.id)||Yo,s.former_owner!==void 0&&o.set(s.id,s.former_owner);return n}function Cl(t,e){let o=[],n=new Map;for(let{id:s,subject:r,status:i,owner:l,created:c,time:u}of _l(t,e)){let d=n.get(s);if(d&&!i&&d.owner===Yo&&(d.owner=l),!i&&(!d||d.owner===l))continue;d&&Object.assign(d,{end:u,outcome:i??"pending"}),n.delete(s);let p={id:s,subject:r,owner:l,start:u};!i||i==="in_progress"?(n.set(s,{...p,end:1/0,outcome:"in_progress"}),o.push(n.get(s))):!d&&!c&&["completed","failed","aborted"].includes(i)&&o.push({...p,start:Math.min(u,e.get(s)?.started_at??u),end:u,outcome:i})}return o}function Ol({id:t,subject:e,owner:o,status:n,started_at:s,completed_at:r,updated_at:i}){let l=n==="in_progress",c=l?1/0:r??i,u=s??(l?i:o&&n==="completed"?c:0);return u&&c?[{id:t,subject:e,owner:o??Yo,start:u,end:c,outcome:n}]:[]}function kr(t,e){let o=Cl(t,e),n=new Set(o.map(({id:r})=>r));return[...[...e.values()].flatMap(r=>n.has(r.id)?[]:Ol(r)),...o].sort((r,i)=>r.start-i.start)}function Sr(t,e){let o=new Map;for(let s of t){let r=o.get(s.owner)??[],i=r.find(l=>l[l.length-1].end<=s.start);i||r.length===8?(i??r[7]).push(s):r.push([s]),o.set(s.owner,r)}let n=new Set(t.filter(({end:s})=>s>e-36e5).map(({owner:s})=>s));return[...o].sort(([s],[r])=>+n.has(r)-+n.has(s)||s.localeCompare(r,[],{numeric:!0}))}var zo={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},Vo=1500,xr=1e4,Tr=110,Cr=ke("range"),jt=(t,{start:e,end:o})=>100*(Math.min(Math.max(t,e),o)-e)/(o-e);function Or(t){let e=Cr.value??"";if(Object.hasOwn(zo,e))return{start:t-zo[e],end:t};let[o,n]=e.split("-").map(Number);return 0<o&&o<n&&n<2*t?{start:o,end:n}:void 0}function El({start:t,end:e}){let[o,n]=w(null),s=({clientX:u,currentTarget:d})=>{let{left:p,width:f}=d.getBoundingClientRect();return Math.round(t+(e-t)*Math.min(1,Math.max(0,(u-p)/f)))},[r,i]=o?.toSorted((u,d)=>u-d)??[],l={onPointerDown(u){u.currentTarget.setPointerCapture(u.pointerId),n([s(u),s(u)])},onPointerMove:u=>{o&&n([o[0],s(u)])},onLostPointerCapture(){i-r>Math.max(1e3,(e-t)/200)&&U({range:`${r}-${i}`}),n(null)}},c=o&&{left:`${jt(r,{start:t,end:e})}%`,right:`${100-jt(i,{start:t,end:e})}%`};return{handlers:l,place:c}}function Rl(t,e){let o=Or(e);if(o)return o;let n=Math.min(e,Math.max(...t.map(r=>r.end))),s=Math.max(n-t[0].start,xr)/100;return{start:Math.min(t[0].start,n-xr)-s,end:n+s}}function Al({span:t,period:e,now:o,width:n}){let{id:s,subject:r,start:i,end:l}=t,c=l===1/0&&ve().get(s)?.stale?"stale":t.outcome,[u,d]=[jt(i,e),jt(Math.min(l,o),e)],p=c in z?c:"abandoned",f=c in z?z[p].word:c==="pending"?"Released":"Removed",m=`${g(s)} ${r}
${f}, ${mt(Math.max(0,Math.min(l,o)-i))}, from ${at(i)}`,$=(d-u)*n/100;return a`<a
    class="bar"
    data-id=${s}
    data-look=${p}
    aria-current=${C.value.includes(s)}
    aria-label=${m}
    title=${m}
    tabindex=${l>o?0:-1}
    style=${{left:`${u}%`,width:`${d-u}%`}}
    ...${vt({},[s])}
  >
    ${$>28&&a`<${K} look=${p} />`}${$>60&&a`<span class="clip">${r}</span>`}
  </a>`}function Ll({spans:t,now:e}){let{ref:o,width:n}=It(),s=Rl(t,e),r=El(s),{step:i,times:l}=Ye(s.start,s.end,n/Tr),c=l.filter(p=>(100-jt(p,s))*n/100>Tr/2),u=p=>({left:`${jt(p,s)}%`}),d=p=>a`<${Al}
      key=${`${p.id} ${p.start}`}
      span=${p}
      period=${s}
      now=${e}
      width=${n}
    />`;return a`<div class="lanes" tabindex="0" role="group" aria-label="Lanes" data-keyboard>
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div class="track" title="Drag to zoom in" ref=${o} ...${r.handlers}>
        ${r.place&&a`<div class="brush" style=${r.place}></div>`}
        ${c.map(p=>a`<span style=${u(p)}>${Ot(p,i)}</span>`)}
      </div>
    </div>
    ${Sr(t,e).map(([p,f])=>a`<div class="lane" key=${p} role="group" aria-label=${p}>
          <${X} name=${p} />
          <div class="track">
            ${c.map(m=>a`<i style=${u(m)}></i>`)}${f.map(m=>a`<div class="bars">${m.map(d)}</div>`)}
          </div>
        </div>`)}
  </div>`}var Ml=()=>a`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(zo),null].map(t=>a`<button
          class="button quiet"
          aria-pressed=${Cr.value===t}
          onClick=${()=>U({range:t})}
        >
          ${t??"All"}
        </button>`)}
  </div>`;function _r(t){let e=ve().get(t);return!D.value||!!(e&&D.value(e))}function Il(){let t=Fe(),[,e]=w(0);Mt(1e3,()=>e(i=>i+1));let o=Date.now(),n=ut(()=>kr(t.entries,ve()),[t.entries]),s=Or(o)??{start:0,end:1/0},r=n.filter(({id:i,start:l,end:c})=>c>=s.start&&l<=s.end&&_r(i));return a`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${r.length>Vo&&a`<span class="faint">The latest ${v(Vo)} of ${v(r.length)}</span>`}
        <span class="spacer"></span><${Ml} />
      </div>
      ${r.length?a`<${Ll} spans=${r.slice(-Vo)} now=${o} />`:a`<p class="nothing">
              ${t.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${vr} history=${t} passes=${_r} />
  </div>`}Is();Rs();Vn();Os();$s();document.documentElement.dataset.ready="";export{Pi as Attention,wi as Board,xl as Home,ci as Insights,ul as Panel,fa as Replay,Ci as Table,Il as Timeline,it as rewire,xa as runCommand,Ma as saveGraph};
