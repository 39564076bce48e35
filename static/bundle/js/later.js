/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as ce,$a as zt,A as ot,Aa as D,Ab as je,B as Kn,Ba as as,Bb as Ts,C as Ht,Ca as De,Cb as No,D as Re,Da as Ne,Db as _s,E as se,Ea as is,Eb as Be,F as Gn,Fa as x,Fb as Cs,G as Yn,Ga as P,Gb as Pt,H as re,Ha as ls,Hb as Po,I as ht,Ia as cs,Ib as fe,J as Ee,Ja as us,K as Tt,Ka as ds,Kb as B,L as Vn,La as k,Lb as Os,M as Ae,Ma as w,Mb as Z,N as zn,Na as gt,Nb as Rt,O as Jn,Oa as mt,Ob as F,P as Oo,Pa as ps,Pb as W,Qa as nt,Qb as at,R as Xn,Ra as h,Rb as Et,S as bt,Sa as Gt,Sb as Q,Ta as me,Tb as Rs,U as Zn,Ua as Yt,Ub as Es,V as ae,Va as pt,Vb as As,W as Dt,Wa as ft,X as ie,Xa as O,Y as le,Ya as Vt,Z as Qn,Za as ms,_a as Nt,aa as rt,ab as fs,b,ba as ue,bb as $s,c as ut,ca as Me,cb as Pe,d as St,da as S,db as hs,e as H,ea as K,eb as bs,f as j,fa as Le,fb as gs,g as Pn,ga as _t,gb as Ao,h as qn,ha as ts,hb as ws,i as J,ia as Ro,ib as Mo,ja as es,jb as vs,k as Fn,ka as Eo,lb as Ct,m as _,ma as os,mb as ks,n as jn,na as Ie,nb as X,o as V,oa as Kt,ob as qe,p as z,pa as E,pb as Ot,q as xt,qa as de,qb as Fe,r as Bn,ra as pe,rb as C,s as q,sa as G,sb as $t,t as a,ta as L,tb as ys,u as N,ua as ns,ub as Jt,v as et,va as dt,vb as Lo,w as Oe,wa as ss,wb as Ss,x as Wn,xa as rs,xb as xs,y as Un,yb as Io,z as Hn,zb as Do}from"./chunk.js";var qo=100,Ga=150;async function Ya(t){let e=t.trim(),o=e&&await q("list_tasks",{search:e,limit:qo});return{text:t,ids:(o.tasks??[]).map(({id:n})=>n)}}var Fo=({keys:t})=>a`<span class="keys">${t.split(" ").map(e=>a`<kbd>${e}</kbd>`)}</span>`,Va=({choice:{label:t,hint:e,key:o,look:n,checked:s}})=>a`${s!==void 0&&a`<span class="tick" data-checked=${s}><${x} name="check" /></span>`}
    ${n&&a`<${P} look=${n} />`}<span class="clip" dir="auto"
      >${N(t)}</span
    ><span class="spacer"></span>
    ${e&&a`<span class="faint">${e}</span>`}${o&&a`<${Fo} keys=${o} />`}`;function za({title:t,choices:e,placeholder:o,searches:n,close:s}){let[r,i]=b(""),[l,c]=b(0),u=H(null),{data:p}=O(()=>Ya(n?r:""),[r],Ga),d=e(r,p?.text===r?p.ids:[]).slice(0,qo),m=Math.min(l,d.length-1);St(()=>{u.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[m,r]);let f=T=>T.checked===void 0?s(T):T.run(),$=T=>{let I={ArrowDown:1,ArrowUp:-1}[T.key];if(I)c((m+I+d.length)%d.length||0);else if(T.key==="Enter"&&d[m]&&!T.isComposing)f(d[m]);else return;T.preventDefault()},g=({currentTarget:T})=>{i(T.value),c(0)},v={autofocus:!0,"aria-activedescendant":d.length?`choice-${m}`:null};return a`<div class="picker" onKeyDown=${$}>
    ${o&&a`<input
        role="combobox"
        aria-label=${t}
        aria-expanded=${d.length>0}
        aria-controls="choices"
        autocomplete="off"
        placeholder=${o}
        onInput=${g}
        ...${v}
      />`}
    <div
      id="choices"
      role="listbox"
      aria-label=${t}
      tabindex="0"
      hidden=${!d.length}
      ref=${u}
      ...${o?{}:v}
    >
      ${d.map((T,I)=>a`${T.group!==d[I-1]?.group&&a`<div class="picker-group" aria-hidden="true">${T.group}</div>`}
            <div
              id=${`choice-${I}`}
              role="option"
              aria-selected=${I===m}
              aria-checked=${T.checked}
              onPointerMove=${()=>c(I)}
              onClick=${()=>f(T)}
            >
              <${Va} choice=${T} />
            </div>`)}
    </div>
    ${!d.length&&a`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function st(t){await(await Ct(za,t))?.run()}function $e(t,e){let o=e.toLowerCase().split(/\s+/);return t.filter(({group:n="",label:s})=>o.every(r=>`${n} ${s}`.toLowerCase().includes(r)))}function jo(t,e,o,n=[]){let[s,r]=[zn(t),t.trim().replace(/^#/,"")],i=c=>c.id===r?-1:+ht(c),l=[...K().values()].filter(s).sort((c,u)=>i(c)-i(u));return[...new Set([...l,...e.flatMap(c=>K().get(c)??[])])].filter(c=>!n.includes(c.id)).slice(0,qo).map(c=>({label:c.subject,hint:h(c.id),look:ot(c),run:()=>o(c)}))}var he=({title:t,anchor:e,except:o},n)=>st({title:t,anchor:e,placeholder:`${t}\u2026`,searches:!0,choices:(s,r)=>jo(s,r,n,o)});var Ja=100,Xa=["update_task","run_batch"],qt=[],Bo=t=>qt=qt.filter(e=>e!==t);async function U(t,e,o,{source:n,store:s,final:r,remarks:i}={}){let l={summary:t,store:s,final:r,reply:Pt(e,o,{source:n,store:s})};if(qt.at(-1)?.reply===l.reply)return(await l.reply).result;qt=[...qt.slice(1-Ja),l];let{result:c,position:u}=await l.reply.catch(f=>{throw Bo(l),f});u||Bo(l);let p=!u&&Xa.includes(e),d=new Set([`${t}.`,...i?.(c)??[]].filter(Boolean)),m={label:"Undo",run:()=>C(null,()=>Ls(l))};return X(p?"Nothing changed: it was already so.":[...d].join(" "),u&&!r?m:null),c}var Xt=({notice:t})=>[t],We=(t,e,o)=>U(`Added a note to ${h(t)}`,"update_task",{task_id:t,note:e},{source:o,remarks:Xt}),wt=(t,e,o)=>U(`${h(t)} ${o?"now waits":"no longer waits"} for ${h(e)}`,"update_task",{task_id:t,[o?"add_blocked_by":"remove_blocked_by"]:[e]});async function Ue(t,e){try{await t(e)}catch(o){if(!(o instanceof z&&o.details.owners))throw o;Ot(o.message,void 0,{label:"Undo anyway",run:()=>C(null,()=>Ue(t,o.details.owners))})}}async function Ms(){let t=qt.at(-1);t?await Ls(t):X("Nothing to undo here. The timeline can undo earlier changes.")}async function Ls(t){Bo(t);let e=(await t.reply.catch(()=>null))?.position;if(e){if(t.final)return X(`That cannot be undone: ${t.summary}.`);await Ue(async o=>{await Pt("undo",{position:e,take_from:o},{store:t.store}).catch(n=>{throw n.code==="unreachable"&&qt.push(t),n}),X(`Undone: ${t.summary}.`)})}}var Is=10,tt={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task"},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",args:{claim_first:!0}},release:{label:"Release",done:"Released",key:"U",operation:"release_task"},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"}},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task"},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0}},approve:{label:"Approve",done:"Approved",operation:"approve_work",decides:!0},send_back:{label:"Send back",done:"Sent back",operation:"request_changes",decides:!0,asks:{field:"text",hint:"What should the agent change?",required:!0}},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"}},resume:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""}},hold:{label:"Hold",done:"Held",key:"H",operation:"hold_task",asks:{field:"reason",hint:"Why must it wait?",required:!0},passesOnNotices:!0},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task"}},He=t=>t.length===1?h(t[0]):w(t.length,"task"),Za=(t,{tasks:e,started:o})=>[...t.passesOnNotices?e.flatMap(Xt):[],o[0]&&`Already started from it: ${o.map(({id:n})=>h(n)).join(", ")}.`];async function Wo(t,e,o){let[n,s]=[Fe(e),t.map(({id:v})=>v)],i=t.some(({action:v})=>v!==t[0].action)?{label:"Move",done:"Moved",operation:"run_batch"}:t[0].action,{label:l,done:c,asks:u}=i,p=`${l} ${He(s)}`,d=$t(`answer/${p}`);if(qe(),(u||s.length>=Is)&&!await ks({title:p,verb:l,answer:d,...u}))return;let f=u&&d.value.trim(),$=t.map(({action:{operation:v,args:T,versions:I},id:A})=>({operation:v,task_id:A,arguments:{...T,version:I?.[A],...f&&{[u.field]:f}}}));async function g(v){s.length>=Is&&X(`${p}\u2026`);let T=y=>Za(i,y);try{await U(`${c} ${He(s)}`,"run_batch",{steps:$,take_from:v},{remarks:T})}catch(y){if(!(y instanceof z))throw y;let{owners:Y}=y.details,lt=Y&&{label:`${l} anyway`,run:()=>g(Y)};return Ot(`${y.message}${s[1]?" No task was changed.":""}`,n,lt)}d.value="";let I=new Set(i===tt.delete?s:[]),A=E.peek().filter(y=>!I.has(y));I.size&&L(A,!0)}await g(o)}var Ft=(t,e,o,n)=>Wo(e.map(s=>({action:t,id:s})),o,n),Ke=t=>Object.entries(tt).map(([e,o])=>{let n=t.filter(r=>Ae(r,e,_.user)),s=()=>Object.fromEntries(n.map(({id:r,version:i})=>[r,i]));return{action:o.decides?{...o,versions:s()}:o,ids:n.map(({id:r})=>r)}}).filter(({ids:e})=>e.length),Ds=t=>({label:"Set priority",done:"Set the priority of",operation:"update_task",args:{priority:t}});var Qa="Someone else changed this task while you were editing. Choose which text to keep.",Ns=t=>q("get_task",{task_id:t}).catch(_s);async function ti(t,e){let o=await Ns(t),n=Io(o);if(No(n,e).length)return!1;let s=Do(je(n,e),Ts(n,e)),r={task_id:t,version:o.version,...s};return Object.keys(s).length&&await U(`Saved ${h(t)}`,"update_task",r,{remarks:Xt}),!0}async function ei(t,e){let o={source:e,remarks:Xt};return L([(await U("Created a task","create_task",Do(t),o)).id]),!0}var oi={priority:t=>Tt[+t]??`P${t}`,not_before:t=>nt(new Date(t).getTime()),parent:t=>`${h(t)} ${pt(K().get(t)?.subject??"")}`},ni=({field:t,theirs:e,keep:o,take:n})=>a`<div class="clash" data-look="held" data-field=${t}>
    <div class="row">
      <b>Their ${Lo[t].toLowerCase()}</b><span class="spacer"></span>
      <button type="button" class="button" onClick=${o}>Keep mine</button>
      <button type="button" class="button" onClick=${n}>Use theirs</button>
    </div>
    <p class="plain-text">${e?oi[t]?.(e)??e:"(empty)"}</p>
  </div>`;function si({label:t,ids:e,most:o=1/0,except:n=[],set:s}){let r=({currentTarget:i})=>he({title:t,anchor:i,except:[...e,...n]},({id:l})=>s([...e,l]));return a`<div class="field" role="group" aria-label=${t}>
    ${t}
    <div class="row wrap">
      ${e.map(i=>a`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${h(i)}`}
            onClick=${()=>s(e.filter(l=>l!==i))}
          >
            <span class="id">${h(i)}</span
            ><span class="clip" dir="auto">${K().get(i)?.subject}</span
            ><${x} name="close" />
          </button>`)}
      ${e.length<o&&a`<button type="button" class="button" onClick=${r}><${x} name="plus" />Choose</button>`}
    </div>
  </div>`}function ri({title:t,task:e,name:o,close:n}){let{id:s}=e,r=$t(o),[i]=b(!!r.value),[l,c]=b([]),[u,p]=b(!1),{data:d}=O(async()=>s?Ns(s):e,[_t(s??""),l]),m=()=>JSON.parse(r.value||"{}"),f=Io(d??e),$=je(f,m()),g=d&&!u?No(f,m()):[],v=(M,R,yt=m()[M]?.from??f[M])=>{let It=JSON.stringify({...m(),[M]:R===yt?void 0:{from:yt,to:R}});r.value=It==="{}"?"":It},T=()=>{r.value="",n()};async function I(M){if(M.preventDefault(),!(u||g.length)){p(!0);try{await(s?ti(s,m()):ei(je(f,m()),o))?T():c([])}catch(R){if(!(R instanceof z))throw R;c([R.message])}finally{p(!1)}}}let A=M=>({name:M,value:$[M],autocomplete:"off",onInput:({currentTarget:R})=>v(M,R.value)}),y=(...M)=>M.filter(R=>g.includes(R)).map(R=>a`<${ni}
            key=${R}
            field=${R}
            theirs=${f[R]}
            keep=${()=>v(R,$[R],f[R])}
            take=${()=>v(R,f[R],f[R])}
          />`),Y=(M,R)=>a`<${si}
      label=${Lo[M]}
      ids=${xs($[M])}
      set=${yt=>v(M,Ss(yt))}
      ...${R}
    />`,lt=g.length?Qa:l[0];return a`<form class="form editor" onSubmit=${I} onKeyDown=${jt}>
    <div class="row">
      <h2>${t}</h2>
      <span class="spacer"></span>${i&&a`<span class="tag">Your unsent draft</span>`}
    </div>
    <label class="field">Subject<input required autofocus ...${A("subject")} /></label>
    <div>${y("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${A("description")} />
    </label>
    <div>${y("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${A("priority")}>
          ${[...new Set([...Tt.keys(),+$.priority])].map(M=>a`<option value=${M}>P${M} ${Tt[M]}</option>`)}
        </select></label
      >
      <label class="field"
        >Labels<input placeholder=${'api, "1,5 days"'} ...${A("labels")}
      /></label>
      <label class="field">Phase<input ...${A("phase")} /></label>
    </div>
    <div class="field-row">
      <label class="field"
        >Not before<input type="datetime-local" max="4999-12-31T23:59" ...${A("not_before")}
      /></label>
      ${Y("parent",{most:1,except:[s]})} ${!s&&Y("blocked_by")}
    </div>
    <div>${y("priority","labels","phase","not_before","parent")}</div>
    ${lt&&a`<p class="form-error" role="alert">${lt}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${T}>
        ${r.value?"Discard":"Cancel"}
      </button>
      <button class="button primary" disabled=${g.length>0}>
        ${s?"Save":"Create task"}
      </button>
    </div>
  </form>`}function jt(t){t.key!=="Enter"||!(t.ctrlKey||t.metaKey)||(t.preventDefault(),t.currentTarget.requestSubmit())}async function Uo(t,e,o){await Ct(ri,{title:t,task:e,name:o});let n={label:"Continue",run:()=>Uo(t,e,o)};$t(o).value&&X("Your draft is kept.",n)}var be=(t={})=>Uo("New task",t,`new/${JSON.stringify(t)}`),Ge=t=>Uo(`Edit ${h(t)}`,{...K().get(t),id:t,description:""},`edit/${t}`);var At=()=>E.value.flatMap(t=>_t(t)??[]);function Ps(){let[t,e]=[D.peek(),new Set];Fn(()=>{let[o,n,s]=[D.value,E.value,At()],r=new Set(s.filter(c=>o?.(c)===!1).map(({id:c})=>c)),i=n.filter(c=>!(r.has(c)&&e.has(c))),l=n.length>1||o!==t;[t,e]=[o,new Set(n.filter(c=>!r.has(c)))],l&&i.length<n.length&&qn(()=>L(i,!0))})}var Ho=(t,e)=>he({title:"Wait for",anchor:e,except:[t.id,...t.blocked_by]},({id:o})=>C(e,()=>wt(t.id,o,!0))),Ko=(t,e)=>he({title:"Block",anchor:e,except:[t.id,...t.blocks]},({id:o})=>C(e,()=>wt(o,t.id,!0))),ai=(t,e)=>st({title:"Priority",anchor:e,choices:()=>Tt.map((o,n)=>({label:o,hint:`P${n}`,run:()=>Ft(Ds(n),t,e)}))}),qs=[{id:"edit",label:"Edit",key:"E",run:({id:t})=>Ge(t)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:Ho},{id:"block",label:"Block another task\u2026",key:"B",run:Ko},{id:"subtask",label:"Add a subtask",run:({id:t})=>be({parent:t})},{id:"follow-up",label:"Add a follow-up task",run:({id:t})=>be({blocked_by:[t]})}],Fs={id:"priority",label:"Set priority\u2026",key:"P"},Ye=[...qs,Fs,...Object.values(tt)],ii=t=>qs.map(e=>({...e,run:o=>e.run(t,o)})),li={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>X("Copied the link."))};function ge(){let t=At(),e=S.value?t.filter(({gone:r,state:i})=>!r&&i!=="invalid"):[],o=e.map(({id:r})=>r),n={...Fs,run:r=>ai(o,r)},s=Ke(e).map(({action:r,ids:i})=>({id:r.label,label:r.label,key:r.key,run:l=>Ft(r,i,l)}));return[...t.length===1?e.flatMap(ii):[],...o.length?[n]:[],...s,...t.length?[li]:[]].filter(r=>r.when?.()??!0)}var js=()=>globalThis.Notification?.permission==="granted",Zt=()=>!!fe.value&&js();async function Ve(){if(Zt())return void(fe.value=null);fe.value=null,await globalThis.Notification?.requestPermission(),js()?fe.value="on":X("This browser does not allow notifications here. Change that in its site settings.")}var Go=t=>t&&(Ee(t)||t.state==="invalid")&&ot(t);function ci(t){if(!t||!Zt()||rt.peek()||document.hasFocus())return;let e=t.flatMap(({before:r,after:i})=>i&&Go(i)&&Go(i)!==Go(r)?[i]:[]),o=e.find(({stuck:r})=>!r)??e[0];if(!o)return;let n=e.length>1?`, and ${e.length-1} more`:"",s=new Notification(`${et[ot(o)].word}: ${pt(o.subject)}`,{body:`${h(o.id)} in ${ae.peek()?.title}${n}`,tag:`${ae.peek()?.name}/${o.id}`});s.onclick=()=>{focus(),L([o.id])}}ts(ci);var ui=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],Bs=()=>_.store&&!rt.value;async function di(t,e){let o=await q("export_tasks",{format:t,task_ids:e}),n=o.file_name.replace(/^[^.]*/,()=>_.store);Yo(new Blob([o.content],{type:o.media_type}),n);let s=[...(o.unreadable??[]).slice(0,1),...o.omitted];X([`Exported ${w(o.tasks,"task")}.`,...s].join(" "))}function Ws(t){let e=D.value,o=e&&[...K().values()].filter(e).map(({id:r})=>r),n=o?`Export ${w(o.length,"filtered task")} as`:"Export all tasks as",s=ui.map(([r,i,l])=>({label:i,hint:l,group:n,run:()=>C(t,()=>di(r,o))}));return st({title:"Export",anchor:t,choices:()=>s})}function Yo(t,e){let o=URL.createObjectURL(t);Object.assign(document.createElement("a"),{href:o,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}var ze="new",Us="keep",Ks="drop",we="match:",Hs={implied:["As its tool works","Tasks also wait for the steps before them."],stated:["Only as stated","A task waits only where the text says so."],heading:["By heading","Each section waits for the one above it."],line:["By line","Each task waits for the one above it."]},Vo=t=>t===ze?{anew:!0}:t?{same_as:t}:{};function Gs(t){let e=Object.entries(t),o=e.filter(([,n])=>n.startsWith(we));return{match:Object.fromEntries(o.map(([n,s])=>[n,s.slice(we.length)])),drop:e.filter(([,n])=>n===Ks).map(([n])=>n)}}function Ys({plans:t,chosen:e,choose:o}){let n=(s,r,i)=>a`<label>
      <input type="radio" name="plan" checked=${e===s} onChange=${()=>o(s)} />
      <span>${r} <span class="faint">${i}</span></span>
    </label>`;return a`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${t.map(({id:s,name:r,place:i,present:l,time:c})=>{let u=c?`, imported ${ps(c,Date.now())}`:"";return n(s,`A later version of ${i??r}`,w(l,"task")+u)})}
    ${n(ze,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}var Vs=({columns:t,chosen:e,choose:o})=>a`<fieldset class="exchange-question">
    <legend>Which column holds the subjects?</legend>
    <${Js}
      name="column"
      options=${t.map(n=>[n,n])}
      chosen=${e}
      choose=${o}
    />
  </fieldset>`,zs=({orders:t,chosen:e="implied",choose:o})=>a`<fieldset class="exchange-question">
    <legend>Order</legend>
    <${Js}
      name="order"
      options=${t.map(n=>[n,Hs[n][0]])}
      chosen=${e}
      choose=${o}
    />
    <p class="faint">${Hs[e][1]}</p>
  </fieldset>`,Js=({name:t,options:e,chosen:o,choose:n})=>a`<div class="exchange-options">
    ${e.map(([s,r])=>a`<label
          ><input
            type="radio"
            name=${t}
            checked=${o===s}
            onChange=${()=>n(s)}
          />${r}</label
        >`)}
  </div>`;function Xs({left:t,rows:e,fates:o,decide:n}){let s=new Set(Object.values(o)),r=({task_id:l,subject:c,suggestion:u})=>{let p=e.filter(({row:m})=>o[l]===we+m||!s.has(we+m));p.sort((m,f)=>+(f.row===u)-+(m.row===u));let d=({currentTarget:m})=>n({...o,[l]:m.value});return a`<li key=${l}>
      <label class="field">
        <span><span class="id">${h(l)}</span> <bdi>${c}</bdi></span>
        <select value=${o[l]??Us} onChange=${d}>
          <option value=${Us}>Keep it</option>
          <option value=${Ks}>Drop it</option>
          ${p.map(({row:m,subject:f})=>a`<option key=${m} value=${we+m}>It is now “${pt(f)}”</option>`)}
        </select>
        ${!o[l]&&p[0]?.row===u&&a`<span class="faint">It may have become “${pt(p[0].subject)}”.</span>`}
      </label>
    </li>`},i=[...t].sort((l,c)=>+l.reported_before-+c.reported_before);return a`<fieldset class="exchange-question">
    <legend>No longer in the file</legend>
    <p class="faint">
      ${e.length>0&&"A reworded task keeps its notes, its links and its progress if you match it to its new line. "}
      Dropping a task deletes it.
    </p>
    <${W} items=${i} each=${r} first=${4} />
  </fieldset>`}var pi={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},Zs=2;function zo({name:t,tally:{total:e,...o}}){let n=Object.entries(o).filter(([,s])=>s).map(([s,r])=>`${k(r)} ${s==="conflicts"?"in conflict":s}`);return a`<div>
    <dt>${t}</dt>
    <dd>
      <b>${k(e)}</b
      ><span class="faint"
        >${n.map((s,r)=>a`<span>${r<n.length-1?`${s},`:s}</span>${" "}`)}</span
      >
    </dd>
  </div>`}function mi({outcome:t,title:e,remarks:o}){let n=o.filter(r=>r.outcome===t),s=({row:r,line:i,reason:l})=>a`<li><b>${r}</b>${`${i?` (line ${i})`:""}: ${l}`}</li>`;return n.length?a`<details open=${t==="conflict"}>
    <summary>${`${e}: ${k(n.length)}`}</summary>
    <${W} items=${n} each=${s} />
  </details>`:null}function Qs({kind:t,subjects:e}){let o=e.length-Zs;return e.length?a`<span class="exchange-edge" data-kind=${t} title=${e.join(`
`)}>
    <span>${t==="stated"?"Waits for":"Comes after"}</span>
    ${e.slice(0,Zs).map(n=>a`<q class="clip" dir="auto">${N(n)}</q>`)}
    ${o>0&&a`<span>and ${k(o)} more</span>`}
  </span>`:null}function fi({task:t,subjects:e}){let o=t.implied_blockers??[],n=t.blocked_by.filter(r=>!o.includes(r)),s=r=>r.map(i=>e[i]??h(i));return a`<li class="exchange-task">
    <${Rt} task=${t} /><span class="clip" dir="auto">${N(t.subject)}</span>
    <${Qs} kind="stated" subjects=${s(n)} />
    <${Qs} kind="implied" subjects=${s(o)} />
  </li>`}var $i=({task_id:t,subject:e,changes:o})=>a`<li class="exchange-update">
    <div class="row">
      <span class="id">${h(t)}</span
      ><span class="clip" dir="auto">${N(e)}</span>
    </div>
    <ul>
      ${o.map(n=>a`<li>${n}</li>`)}
    </ul>
  </li>`;function tr({title:t,total:e,items:o,each:n}){if(!o.length)return null;let s=e>o.length&&a`<span class="faint">, the first ${o.length} of ${k(e)}</span>`;return a`<h3>${t}${s}</h3>
    <${W} items=${o} each=${n} />`}function er({report:t}){let{rows:e,edges:o,parents:n,remarks:s,preview:r,inherited:i,left_behind:l}=t,{updates:c=[],connected:u=[],subjects:p={}}=t,d=r.filter(({id:f})=>!c.some($=>$.task_id===f)),m=f=>a`<${fi} task=${f} subjects=${p} />`;return a`<dl class="exchange-counts">
      <${zo} name="Rows" tally=${e} />
      <${zo} name="Edges" tally=${o} />
      <${zo} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${i&&a`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&a`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(pi).map(([f,$])=>a`<${mi} outcome=${f} title=${$} remarks=${s} />`)}
      <${tr}
        title="Updated"
        total=${e.updated+u.length}
        items=${c}
        each=${$i}
      />
      <${tr} title="New" total=${e.added} items=${d} each=${m} />
    </div>`}var hi=16*1024*1024,Qt=t=>new z({code:"invalid_arguments",message:t});async function Jo(t){let e="Use `taskweb import` for it.";if(t.size>hi)throw Qt(`${t.name} is over 16 MiB. ${e}`);let o=await t.arrayBuffer().catch(()=>{throw Qt(`${t.name} is a folder, or cannot be read. ${e}`)});try{return{name:t.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw Qt(`${t.name} is not UTF-8 text. Save it as UTF-8.`)}}async function bi(t,e,o){let{column:n,plan:s,order:r,fates:i}=e,l={...await Jo(t),subject_column:n||null},c=$=>q("import_tasks",{...l,...$,dry_run:!0}),u=$=>{let g=JSON.stringify([n,$]),v=o.get(g)??c(Vo($));return o.set(g,v),v},[p,d]=await Promise.all([u(""),u(s)]),m={...Vo(s),...Gs(i),order:r||null},f=r||Object.keys(i).length?await c(m):d;return{request:{...l,...m},given:e,first:p,base:d,report:f}}var gi=t=>U(`Imported ${t.name}`,"import_tasks",t);function wi({rows:t,archived:e=0,dropped:o=[]}){let n=t.added+t.updated+e;return o.length?n?`Import ${w(n,"task")}, drop ${k(o.length)}`:`Drop ${w(o.length,"task")}`:n?`Import ${w(n,"task")}`:""}function vi({file:t,title:e,close:o}){let[n,s]=b({column:"",plan:"",order:"",fates:{}}),{column:r,plan:i,order:l,fates:c}=n,u=ct=>s({...n,...ct}),[p]=b(()=>new Map),{data:d,error:m}=O(()=>bi(t,n,p),[n]),f=H(void 0),$=m instanceof z&&"columns"in m.details;$&&(f.current??=m.details.columns);let[g,v]=b(!1),[T,I]=b(""),A=d?.report,y=A?wi(A):"",Y=d?.given===n&&!A?.undecided,lt=T||($&&!r?"":m?.message),M=ct=>{ct.preventDefault(),!(!d||!Y)&&(v(!0),gi(d.request).then(o,({message:Ka})=>{I(Ka),v(!1)}))},R=y?"Nothing has been written yet.":"There is nothing new to import.",yt=$&&!r?"None of its headings is a usual name for a task's subject.":"Reading\u2026",It=d?.first.similar,Ha=d?.first.undecided?"":d?.first.plan??ze,Dn=d?.given.plan===i&&d.base.left,Nn=d&&!d.report.undecided&&d.base.orders;return a`<form class="form exchange" onSubmit=${M}>
    <h2 class="clip">${e}</h2>
    ${!lt&&a`<p class="faint" role="status">${A?`Read as ${A.format_title}. ${R}`:yt}</p>`}
    ${lt&&a`<p class="clash" role="alert" data-look="failed">${lt}</p>`}
    <div class="exchange-body">
      ${f.current&&a`<${Vs} columns=${f.current} chosen=${r} choose=${ct=>u({column:ct,plan:"",fates:{}})} />`}
      ${It&&a`<${Ys} plans=${It} chosen=${i||Ha} choose=${ct=>u({plan:ct,fates:{}})} />`}
      ${Dn&&a`<${Xs} left=${Dn} rows=${d.base.new_rows??[]} fates=${c} decide=${ct=>u({fates:ct})} />`}
      ${Nn&&a`<${zs} orders=${Nn} chosen=${l||d.base.order} choose=${ct=>u({order:ct})} />`}
      ${A&&!A.undecided&&a`<${er} report=${A} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${y?"Cancel":"Close"}
      </button>
      ${y&&a`<button class="button primary" disabled=${g||!Y}>${g?"Importing\u2026":A?.undecided?"Import":y}</button>`}
    </div>
  </form>`}var or=t=>Ct(vi,{title:`Import ${t.name}`,file:t});function nr(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.[0]&&or(t.files[0]),t.click()}function ki(t){if(!_.store)throw Qt("Open a store first, then drop the file on it.");if(!S.value)throw Qt("Tasks cannot be changed here, so nothing can be imported.");if(t.length>1)throw Qt("Drop one file at a time.");t.length&&or(t[0])}function sr(){let{classList:t}=document.documentElement,e=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let s=!document.querySelector("dialog");t.toggle("dropping",o.type==="dragover"&&s&&S.value),o.type==="drop"&&s&&C(null,()=>ki(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,e)}var yi=400;function rr(t,e){let[o,n]=b([]),s=H(void 0),r=l=>n(c=>[...c,l]);async function i(){if(!e)return;let l=new URLSearchParams(o.map(p=>["whole",p]));rt.value&&l.set("at",String(ue.value)),s.current&&l.set("known",s.current.digest);let c=`${V(_.store??"")}/tasks/${encodeURIComponent(t)}/detail`,u=await xt(`${c}?${l}`);return u.digest!==s.current?.digest&&(s.current={...u,loadWhole:r}),s.current}return O(i,[Dt.value,o],yi)}function ve({detail:t,part:e,label:o}){return t?.cut[e]?a`<button class="button quiet" onClick=${()=>t.loadWhole(e)}>
    ${o}
  </button>`:null}var Je=t=>{let e=_t(t);return!!(e&&ht(e))},Si=t=>gt(t.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function vt(t){if(t.state==="invalid")return t.damage??"Its file cannot be read.";if(t.gone)return"Another program removed this task's file after it was completed.";if(t.stale)return`${t.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(t.state==="failed"||t.state==="aborted")return t.reason??"No reason was given.";if(t.state==="abandoned")return t.reason;if(t.why||t.state!=="blocked")return t.why;let{length:e}=t.waiting_on;return`It waits for ${e>4?w(e,"task"):t.waiting_on.map(o=>h(o)).join(", ")}.`}function ar({task:t,detail:e}){let o=vt(t);if(!o||t.request)return null;let n=e?.task.reason,s=(e?.explanation?.root_causes??[]).filter(({task_id:i})=>i!==t.id),r=({task_id:i,message:l})=>a`<li class="cause">
      ${i&&a`<${F} id=${i} />`}
      <p class="faint">${Si(l)}</p>
    </li>`;return a`<section class="callout" aria-label="Why it waits" data-look=${ot(t)}>
    <p class="plain-text">${o}</p>
    ${n&&n!==t.reason&&a`<details class="whole-reason">
        <summary>Show all of it</summary>
        <pre class="run-log" tabindex="0">${n}</pre>
      </details>`}
    ${s.length>0&&a`<h3>${s.length>1?"Root causes":"Root cause"}</h3>
        <${W} first=${3} items=${s} each=${r} />
        <${ve} detail=${e} part="root_causes" label="Load the rest" />`}
  </section>`}function Xo({ids:t,remove:e,origin:o}){let n=s=>a`<li key=${s} class="row">
      <${F} id=${s} />${o?.(s)}
      ${e&&S.value&&a`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${h(s)}`}
          title="Remove this edge"
          onClick=${r=>C(r.currentTarget,()=>e(s))}
        >
          <${x} name="close" />
        </button>`}
    </li>`;return a`<${W}
    items=${t.toSorted((s,r)=>+Je(s)-+Je(r))}
    each=${n}
  />`}function ir({task:t,title:e,ids:o,addLabel:n,add:s,remove:r,origin:i,children:l}){let c=S.value&&!t.gone&&t.state!=="invalid";if(!o.length&&!c)return null;let u=c&&a`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${p=>s(t,p.currentTarget)}
    >
      <${x} name="plus" />
    </button>`;return a`<${Q} title=${e} count=${o.length} tool=${u}
    ><${Xo} ids=${o} remove=${r} origin=${i} />${l}<//
  >`}function lr({task:t,detail:e}){let o=new Map(Object.entries(e?.task.source?.edges??{})),n=new Set(t.implied_blockers),s=i=>{let{line:l,rule:c}=o.get(i)??{},u=n.has(i)?"implied":l&&`line ${l}`;return u&&a`<span class="edge-origin faint" title=${c}>${u}</span>`},r=new Set([...o.values()].flatMap(({rule:i})=>i??[]));return a`<${ir}
    task=${t}
    title="Waits for"
    ids=${t.blocked_by}
    addLabel="Wait for another task"
    add=${Ho}
    remove=${i=>wt(t.id,i,!1)}
    origin=${s}
    >${[...r].map(i=>a`<p class="edge-rule faint">Implied: ${i}</p>`)}<//
  >`}var cr=({task:t})=>a`<${ir}
    task=${t}
    title="Blocks"
    ids=${t.blocks}
    addLabel="Block another task"
    add=${Ko}
    remove=${e=>wt(e,t.id,!1)}
  />`;function ur({task:t,detail:e}){let{frees:o=[],downstream:n=[]}=e?.explanation??{},s=n.filter(r=>!Je(r)).length;return ht(t)||!s?null:a`<${Q} title="Finishing it frees" count=${o.length}>
    <${Xo} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${w(s,"task")} in all.
    </p>
  <//>`}function dr({detail:t}){let e=t?.task.children??[],o=a`<span class="faint">${e.filter(Je).length} finished</span>`;return e.length>0&&a`<${Q} title="Subtasks" count=${e.length} tool=${o}><${Xo} ids=${e} /><//>`}var pr=2e3,xi=200,Ti=[],Bt=t=>xt(`${V(_.store??"")}/activity?${new URLSearchParams(t)}`);async function _i(t,e){if(!t)return Bt({limit:e});let o=await Bt({limit:e,since:t.position});if(o.position<t.position||o.begins!==t.begins||o.entries.some(i=>i.is_undo))return Bt({limit:e});if(!o.entries.length)return{...t,position:o.position};let s=[...t.entries,...o.entries],r=t.more||o.more||s.length>e;return{...o,entries:s.slice(-e),more:r}}function Xe(){let[t,e]=b(pr),o=bt.value==="live",n=j(()=>({}),[o,t]),s=async()=>n.page=await _i(n.page,t),{data:r,error:i}=O(s,[n,ce.value],xi);return{entries:r?.entries??Ti,more:r?.more??!1,loading:!r&&!i,error:i?.message,loadEarlier:()=>e(t+pr)}}var Ci=500;async function Oi(t){let e=await Bt({before:t+1,limit:1}),o=Math.min(Math.max(t,e.begins),e.position),n=await q("get_graph",{position:o});return{at:t,graph:n,begins:e.begins,entry:e.entries.at(0)}}function Ri({entry:t}){if(!t)return a`<b>Where the history begins</b>`;let{time:e,actor:o,verb:n,id:s,subject:r,count:i}=t,l=i>1?`, and ${i-1} more`:"";return a`<b>${nt(e)}</b>
    <span class="faint">${` ${o} ${n} ${h(s)} ${pt(r)}${l}`}</span>`}function Ei(){let t=Math.max(0,Math.trunc(Number(pe.value))||0),[e,o]=b(!1),n=H(null),{data:s,error:r}=O(()=>Oi(t),[t]),[i,l]=[s?.begins??0,ce.value],c=p=>G({at:String(p)},{replace:!0});ut(()=>{s&&Ro(s.graph)},[s]),ut(()=>(n.current?.focus(),()=>Ro(null)),[]),ut(()=>{if(!e||s?.at!==t)return;if(t>=l)return o(!1);let p=setTimeout(()=>c(Math.max(t,i)+1),Ci);return()=>clearTimeout(p)},[e,s]);let u=()=>{!e&&t>=l&&c(i),o(!e)};return a`<section class="replay" aria-label="Replay">
    <button
      class="button square"
      aria-label=${e?"Pause":"Play"}
      disabled=${i>=l}
      onClick=${u}
    >
      <${x} name=${e?"pause":"play"} />
    </button>
    <div>
      <p class="clip" role="status">
        ${r?r.message:s?a`<${Ri} entry=${s.entry} />`:"Loading\u2026"}
      </p>
      <input
        type="range"
        aria-label="Moment in history"
        ref=${n}
        min=${i}
        max=${l}
        value=${t}
        onInput=${p=>c(p.currentTarget.valueAsNumber)}
      />
    </div>
    <button class="button primary" onClick=${()=>G({at:null})}>Back to live</button>
  </section>`}function Ze(){let t=Kt.value==="timeline"||Kt.value==="insights"?{view:null}:{};G(pe.value?{at:null}:{at:String(ce.value),...t})}var Ai=12;function Mi(t){let e=new Map;for(let o of K().values())for(let n of ss[t](o))e.set(n,(e.get(n)??0)+1);return[...e].sort((o,n)=>n[1]-o[1])}function mr(t){let e=rs.map(n=>({facet:n,values:Mi(n)})),o=n=>e.flatMap(({facet:s,values:r})=>r.slice(0,n?1/0:Ai).map(([i,l])=>({group:gt(s),label:is(s,i),hint:k(l),look:s==="state"?i:void 0,checked:as(s,i),run:()=>De(s,i)})));return st({title:"Filter",anchor:t,placeholder:"State, owner, label or phase\u2026",choices:n=>$e(o(n),n)})}var Li=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function Qe({key:t="",ctrlKey:e,metaKey:o,altKey:n,shiftKey:s}){if(t==="Backspace"&&o)return"Delete";let r=/^[a-z]$/i.test(t);return[...[(e||o)&&"Ctrl",n&&"Alt",s&&r&&"Shift"].filter(Boolean),r?t.toUpperCase():t].join(" ")}var Ii=({groups:t,close:e})=>a`<div class="form shortcuts">
    <div class="row">
      <h2>Keyboard shortcuts</h2>
      <span class="spacer"></span>
      <button class="button quiet square" aria-label="Close" onClick=${()=>e()}>
        <${x} name="close" />
      </button>
    </div>
    <div class="shortcut-groups">
      ${Object.entries(t).map(([o,n])=>a`<section>
            <h3>${o}</h3>
            <dl>
              ${n.map(({label:s,key:r})=>r&&a`<div>
                    <dt>${s}</dt>
                    <dd><${Fo} keys=${r} /></dd>
                  </div>`)}
            </dl>
          </section>`)}
    </div>
  </div>`;function fr(t){let e={Anywhere:t.filter(({when:o})=>!o||o()),...Me&&{"Selected tasks":Ye},"Board and table":Li,Graph:ws};return Ct(Ii,{title:"Keyboard shortcuts",groups:e})}var Mt=()=>_.store,hr=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:qi},{id:"create",label:"New task",key:"C",when:()=>S.value,run:()=>be()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>S.value,run:Ms},...os.map((t,e)=>({id:t,label:`${gt(t)} view`,key:`${e+1}`,when:Mt,run:()=>Di(t)})),{id:"search",label:"Search",key:"/",when:Mt,run:()=>eo(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Mt,run:mr},{id:"clear",label:"Clear the filter",when:()=>D.value,run:Ne},{id:"attention",label:"Needs attention",key:"A",when:Mt,run:()=>$r("attention")},{id:"runners",label:"Runners",menu:!0,when:()=>Mt()&&!ae.value?.plan,run:()=>$r("runners")},{id:"replay",label:pe.value?"Back to live":"Replay history",menu:!0,when:Mt,run:Ze},{id:"import",label:"Import\u2026",menu:!0,when:()=>S.value,run:nr},{id:"export",label:"Export\u2026",menu:!0,when:Bs,run:Ws},{id:"stores",label:"Switch store\u2026",key:"S",run:Pi},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>fr(hr())},{id:"notify",label:`Turn desktop notifications ${Zt()?"off":"on"}`,menu:!0,when:Mt,run:Ve},...["light","dark",null].map(t=>({id:`theme-${t}`,label:`${gt(t??"system")} theme`,menu:!0,when:()=>Po.value!==t,run:()=>Po.value=t})),{id:"admin",label:"Open the admin",menu:!0,when:()=>_.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>_.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${_.user}`,menu:!0,run:Ni}],to=()=>hr().filter(({when:t})=>!t||t()),eo=t=>document.querySelector(t)?.focus();function br(){Kt.value==="graph"?Mo()?.focus():eo(".main-view [data-keyboard]")}function Di(t){G(ns(t)),requestAnimationFrame(br)}function $r(t){let e=de.value===t&&!E.value.length;G({side:e?null:t},{ids:[]}),requestAnimationFrame(()=>eo(".side"))}async function Ni(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":_.csrf_token}}),ys(),location.assign("/login")}var gr=()=>Zn.value.map(({name:t,title:e,project:o,counts:n})=>({label:o?`${o} / ${e}`:e,hint:`${Ht(n,"completed")} / ${Re(n)-Ht(n,"abandoned")}`,run:()=>location.assign(V(t))}));function Pi(t){Eo();let e={label:"All stores",run:()=>location.assign("/?all")};return st({title:"Stores",anchor:t,placeholder:"Find a store\u2026",choices:o=>$e([...gr(),e],o)})}var te=(t,{group:e,anchor:o})=>t.map(({label:n,key:s,run:r})=>({label:n,key:s,group:e,run:()=>C(o,()=>r(o))}));function qi(){Eo();let t=[...te(ge(),{group:"Selection"}),...te(to().filter(({id:o})=>o!=="palette"),{group:"Page"}),...te(Kt.value==="graph"?Mo()?.commands??[]:[],{group:"Graph"})],e=(o,n)=>[...$e([...t,...gr().map(s=>({...s,group:"Stores"}))],o),...jo(o,n,({id:s})=>L([s])).map(s=>({...s,group:"Tasks"}))];return st({title:"Command palette",placeholder:"Type a command, or find a task\u2026",searches:!!Mt(),choices:(o,n)=>o.trim()?e(o,n):t})}function Fi(t,e){return t!=="menu"?C(e,()=>to().find(o=>o.id===t)?.run(e)):st({title:"Menu",anchor:e,choices:()=>te(to().filter(({menu:o})=>o),{})})}function ji(t){if(qe())return;let e=document.activeElement;if(t&&e.closest(".side"))return eo(".side");t?e.blur():E.value.length?L([]):de.value&&G({side:null}),br()}function Bi(t){let[e,o]=[Ye.find(i=>i.key===t)?.label,At()];if(!e||!o.length||!S.value)return;let[n]=o,s=n.status==="pending"?vt(n)??"":"",r=o[1]?`\u201C${e}\u201D does not apply to this selection of ${o.length} tasks.`:`${Be(e,n)} ${s}`;Ot(r,Fe(null))}function Wi(t){if(t.defaultPrevented||t.isComposing||document.querySelector("dialog"))return;let e=Qe(t),o=t.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(e==="Escape")return t.preventDefault(),ji(o);if(o&&e!=="Ctrl K")return;let n=[...to(),...ge()].find(s=>s.key===e);if(!t.repeat){if(!n)return Bi(e);t.preventDefault(),C(null,()=>n.run())}}var wr=()=>addEventListener("keydown",Wi);var vr=".side, .inbox, dialog",ke=[];function Ui(){if(ke[0].isConnected||document.activeElement!==document.body)return;let t=[...document.querySelectorAll(".side")];for(let e of[...ke.filter(o=>o.isConnected&&o.closest(vr)),...t])if(e.hasAttribute("tabindex")||(e.tabIndex=-1),e.focus({preventScroll:!0}),document.activeElement===e)return}function kr(){let t=new MutationObserver(Ui);addEventListener("focusin",e=>{if(t.disconnect(),ke=e.composedPath().filter(o=>o instanceof HTMLElement),!!ke[0]?.closest(vr))for(let o of ke.slice(1))t.observe(o,{childList:!0})})}var Hi="button, a, label, summary, textarea, [role=option], dialog",Ki=400,oo={control:null,time:0},no=oo,Zo=({target:t})=>t.closest(Hi);function Sr(t){let e=Zo(t);return!e||!t.detail?!1:t.detail>1?e!==oo.control||Cs>=oo.time:e===no.control&&t.timeStamp-no.time<Ki}function xr(t){t.preventDefault(),t.stopImmediatePropagation()}function Gi(t){Sr(t)?xr(t):t.detail===1&&(oo={control:Zo(t),time:t.timeStamp})}function yr(t){let e=Zo(t),o=t.type==="pointerover"&&t.pointerType==="mouse";(!o||e!==no.control)&&(no={control:e,time:o?t.timeStamp:-1/0})}function Yi(t){let e=t.target instanceof HTMLTextAreaElement&&!t.ctrlKey&&!t.metaKey;t.key==="Enter"&&t.repeat&&!e&&xr(t)}function Tr(){addEventListener("pointerover",yr,!0),addEventListener("pointermove",yr,!0),addEventListener("mousedown",t=>Sr(t)&&t.preventDefault(),!0),addEventListener("click",Gi,!0),addEventListener("keydown",Yi,!0)}var Qo=64,so={scale:2,side:16e3,pixels:48e6};async function Vi(t,e,o,n,s){let r=ls(o.bounds,Qo),i=await{svg:Ji,png:zi}[t](r,o,n,s);Yo(i,`${e}.${t}`)}function Cr(t,e,o){e.blocks([o],t.theme.canvas),t.drawBackground(e,o),t.drawCards(e,o);for(let s of t.placeLabels(o))t.drawLabel(e,s);let n={x:o.x+Qo/2,y:o.y+o.height-Qo/3};gs(e,t,bs(t.scene,t.highlighting),n)}function zi(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=Math.min(so.side/i,so.side/l,Math.sqrt(so.pixels/i/l)),u=Math.min(so.scale,c),p=document.createElement("canvas");Object.assign(p,{width:Math.ceil(i*u),height:Math.ceil(l*u)});let d=p.getContext("2d");d.setTransform(u,0,0,u,-s*u,-r*u);let m=new Ao(e,o,n,Math.min(1,u));return Cr(m,new us(d,n.font),t),new Promise((f,$)=>p.toBlob(g=>g?f(g):$(new Error("it is too large for a PNG here, so try SVG"))))}function Ji(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=[s,r,i,l].join(" "),u=Or("svg",{viewBox:c,width:i,height:l,"font-family":n.font});return Cr(new Ao(e,o,n,1),Xi(u),t),new Blob([new XMLSerializer().serializeToString(u)],{type:"image/svg+xml"})}function Xi(t){let e=(o,n)=>t.appendChild(Or(o,n));return{box({x:o,y:n,width:s,height:r},i,l,c){e("rect",{x:o,y:n,width:s,height:r,rx:i,...Zi(l),...c&&ro(c)})},blocks(o,n){for(let s of o)this.box(s,0,n)},routes(o,n,s){for(let r of o){let i={d:_r(r,cs),fill:"none"};n.gaps&&e("path",{...i,...ro({stroke:n.gaps,width:n.width})}),e("path",{...i,...ro(n)}),s&&e("path",{d:_r(r,ds),fill:n.stroke})}},text(o,n,s,{size:r,colour:i,weight:l=500,end:c}){let u={"font-size":r,"font-weight":l,"text-anchor":c?"end":void 0};e("text",{x:n,y:s+r*.35,fill:i,...u}).textContent=Qi(o)},icon({stroke:o,fill:n},s,r,i,l){let c=`translate(${s} ${r}) scale(${i/16})`,u={...ro({stroke:l,width:1.5}),"stroke-linecap":"round"};e("path",{d:o,transform:c,fill:"none",...u}),n&&e("path",{d:n,transform:c,fill:l})}}}function Or(t,e){let o=document.createElementNS("http://www.w3.org/2000/svg",t);for(let[n,s]of Object.entries(e))s!==void 0&&o.setAttribute(n,String(s));return o}var Zi=t=>({fill:t?.slice(0,7)??"none","fill-opacity":t?.[7]&&(parseInt(t.slice(7),16)/255).toFixed(3)}),ro=({stroke:t,width:e,dash:o})=>({stroke:t,"stroke-width":e,"stroke-dasharray":o?.join(" ")});function _r(t,e){let o="",n=s=>(...r)=>{o+=s+r.map(i=>Math.round(i*10)/10).join(" ")};return e(t,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var Qi=t=>t.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var[tl,en,on,it]=[1e3,6e4,36e5,864e5],el=365*it/12,ol=[...[1,2,5,10,15,30].flatMap(t=>[t*tl,t*en]),...[1,2,3,6,12].map(t=>t*on),...[1,2,7,14,30,90,365].map(t=>t*it)].sort((t,e)=>t-e),Rr=t=>t-new Date(t).getTimezoneOffset()*en,nl=t=>new Date(new Date(t).toISOString().slice(0,-1)).getTime();function sl(t,e){if(e>=30*it){let[s,r]=[Math.round(e/el),new Date(t-1)];return[Math.floor((12*(r.getFullYear()-1970)+r.getMonth())/s),l=>new Date(1970,l*s).getTime()]}let[o,n]=[Math.ceil(Rr(t)/e)-1,t-Rr(t)];return[o,s=>e>on?nl(s*e):s*e+n]}function nn(t,e,o){let n=(e-t)/Math.max(o,1),s=ol.find(c=>c>=n)??Math.ceil(n/it)*it,[r,i]=sl(t,s),l=[i(r)];for(;l[l.length-1]<e;)l.push(i(r+l.length));return{step:s,times:l}}function ao(t,e,o){let{step:n,times:s}=nn(t,e,o);return{step:n,times:s.filter(r=>t<=r&&r<=e)}}function Er(t,e,o){if(o<it)return`${Wt(t,it)}, ${tn(t,o)}\u2013${tn(e,o)}`;let[n,s]=[Wt(t,it),Wt(e-1,it)];return o===it?n:`${n} \u2013 ${s}`}function Wt(t,e){let o=new Date(t);if(e>=90*it)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=e>=on&&o.getHours()===0;return e>=it||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):tn(t,e)}var tn=(t,e)=>new Date(t).toLocaleTimeString([],{timeStyle:e<en?"medium":"short",hourCycle:"h23"});var[sn,rn,rl,ye,al]=[180,8,22,44,8],il=90;function ll(t){let e=10**Math.floor(Math.log10(Math.max(t,1))),o=e>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return e*(o.find(n=>n*e>=t)??10)}function cl({line:{look:t,values:e,shape:o},scale:{x:n,y:s}}){if(o==="bars"){let i=Math.max(1,(n(1)-n(0))*.72),l=e.map((c,u)=>c?`M${n(u-.5)-i/2} ${s(0)}V${s(c)}h${i}V${s(0)}`:"");return a`<path class="chart-bars" data-look=${t} d=${l.join("")} />`}let r=`M${e.map((i,l)=>`${n(l)} ${s(i)}`).join("L")}`;return a`<g data-look=${t}>
    ${o==="area"&&a`<path class="chart-area" d=${`${r}V${s(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${r}
    />
  </g>`}function io({title:t,note:e,times:o,step:n,lines:s,unit:r=""}){let{ref:i,width:l}=Vt(),[c,u]=b(null),p=o.length-1,d=Math.min(c??p,p),m=r==="%"?100:ll(Math.max(...s.flatMap(({values:y})=>y))),f=l-ye-al,$={x:y=>ye+f*y/p,y:y=>rn+(sn-rn-rl)*(1-y/m)},g=ao(o[0],o[p],f/il),v=g.times.map(y=>({time:y,x:$.x(p*(y-o[0])/(o[p]-o[0]))})).filter(({x:y})=>y<l-28),T=({offsetX:y})=>u(Math.max(1,Math.ceil((y-ye)/f*p))),I=({name:y,look:Y,values:lt,shape:M})=>{let R=M==="bars"&&c===null?lt.reduce((yt,It)=>yt+It):lt[d];return a`<span class="legend" data-look=${Y}
      >${y} <b>${k(R)+r}</b></span
    >`},A=s.map(({name:y,values:Y})=>`${y} from ${Y[0]}${r} to ${Y[p]}${r}, at most ${Math.max(...Y)}${r}`);return a`<section class="tile chart" aria-label=${t}>
    <div class="row wrap">
      <h2>${t}</h2>
      <span class="spacer"></span>
      ${c!==null&&a`<span class="faint">${Er(o[d-1],o[d],n)}</span>`}
      ${s.map(I)}
    </div>
    <p class="faint">${e}</p>
    <div ref=${i}>
      <svg
        width=${l}
        height=${sn}
        role="img"
        aria-label=${A.join("; ")}
        onPointerMove=${T}
        onPointerLeave=${()=>u(null)}
      >
        ${l>0&&a`${[0,m/2,m].map(y=>a`<path class="chart-grid" d=${`M${ye} ${$.y(y)}h${f}`} /><text
                  x=${ye-8}
                  y=${$.y(y)+4}
                  text-anchor="end"
                  >${k(y)}${r}</text
                >`)}
          ${v.map(({time:y,x:Y})=>a`<text x=${Y} y=${sn-4} text-anchor="middle">${Wt(y,g.step)}</text>`)}
          ${s.map(y=>a`<${cl} line=${y} scale=${$} />`)}
          ${c!==null&&a`<path class="chart-cursor" d=${`M${$.x(d)} ${rn}V${$.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var ul=3e3,dl=6,pl=50,Ar=({title:t,rows:e})=>a`<h3>${t}</h3>
    <ol class="costs" aria-label=${t}>
      ${e.map(o=>a`<li key=${o.key} title=${Mr(o)}>
            ${o.name}
            <span class="meter"
              ><span
                style=${{width:`${100*(o.cost_usd??0)/(e[0].cost_usd||1)}%`}}
              ></span
            ></span>
            <b class=${o.cost_usd===null?"faint":""}>${Yt(o)}</b>
          </li>`)}
    </ol>`;function Mr({attempts:t,tokens:e,unpriced:o}){let n=e===null?"":`, and ${w(e,"token")} reported`,s=o?` No cost was reported for ${k(o)}.`:"";return`${w(t,"attempt")}${n}.${s}`}function Lr(){let[t,e]=b(0),[o,n]=b(dl);ft(ul,()=>e(c=>c+1));let{data:s}=O(()=>q("get_costs",{limit:o}),[t,o]);if(!s?.total.attempts)return null;let r=s.by_agent.map(c=>({...c,key:c.agent_name,name:a`<span class="clip">${c.agent_name??"Plain commands"}</span>`})),i=s.by_task.map(c=>({...c,key:c.task_id,name:a`<${F} id=${c.task_id} subject="Deleted or archived" />`})),l=(D.value||rt.value)&&"For the whole store, as it is now. ";return a`<section class="tile" aria-label="Cost">
    <div class="row">
      <h2>Cost</h2>
      <span class="spacer"></span><b class="cost-total">${Yt(s.total)}</b>
    </div>
    <p class="faint">${l}${Mr(s.total)}</p>
    <${Ar} title="By agent" rows=${r} />
    <${Ar} title="By task" rows=${i} />
    ${s.tasks>i.length&&a`<button class="button quiet unfold" onClick=${()=>n(i.length+pl)}>
        Show more (${w(s.tasks-i.length,"task")} left)
      </button>`}
  </section>`}var ml=60,fl=1e4;function $l(t,e){let o=new Map;for(let{time:s,steps:r}of e)for(let{id:i,created:l,status:c}of r)l&&o.set(`created ${i}`,s),o.set(`${c} ${i}`,s);let n=s=>{let r=u=>o.get(`${u} ${s.id}`),i=ht(s)?s.completed_at??r(s.status)??s.updated_at??0:1/0,l=s.status==="pending"?1/0:s.started_at??r("in_progress")??s.updated_at??0,c=Math.min(s.created_at??r("created")??0,i);return{task:s,created:c,started:Math.min(l,i),ended:i}};return new Map([...t].map(([s,r])=>[s,n(r)]))}function hl(t,e){let o=(n,s)=>{let r=e.get(s);return r?.task.state==="completed"||r?.task.parent===n?r.ended:1/0};return new Map(Array.from(Xn(t),([n,s])=>[n,s.reduce((r,i)=>Math.max(r,o(n,i)),0)]))}function bl(t,e){let o=r=>e.findLastIndex(i=>i<r)+1,n=new Array(e.length+1).fill(0);for(let[r,i]of t.filter(([l,c])=>l<c))n[o(r)]++,n[o(i)]--;let s=0;return e.map((r,i)=>s+=n[i])}function gl(t,e){let o=t.flatMap(({created:r,started:i,ended:l})=>[r,i,l]).filter(r=>r>0&&r<1/0),n=o.reduce((r,i)=>Math.max(r,i),o.length?0:e),s=o.reduce((r,i)=>Math.min(r,i),n-fl);return nn(s,n,ml)}function Ir(t,e,o){let n=$l(t,e),s=hl(t,n),r=[...n.values()].filter(({task:f})=>o(f)),{step:i,times:l}=gl(r,Date.now()),c=f=>bl(r.map(f),l),u=c(({task:f,created:$,ended:g})=>[$,f.state==="abandoned"?g:1/0]),p=c(({task:f,ended:$})=>[f.state==="completed"?$:1/0,1/0]),d=c(({created:f})=>[f,1/0]),m=c(({task:f,created:$,started:g})=>{let v=f.state==="blocked"?1/0:Math.min(g,s.get(f.id)??0);return[$,v===1/0&&f.state!=="blocked"?$:v]});return{times:l,step:i,total:u,completed:p,throughput:p.map((f,$)=>$?f-p[$-1]:0),blockedPercent:m.map((f,$)=>Math.round(100*f/(d[$]||1)))}}var Dr=1e3,wl=3e3,Nr=4,vl={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week","30 d":"month","90 d":"quarter","365 d":"year"},Ut=t=>t==null?"\u2013":mt(t*1e3),Pr=({figures:t})=>a`<dl class="figures">
    ${Object.entries(t).map(([e,o])=>a`<div>
          <dt>${e}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function kl(){let{entries:t}=Xe(),e=async()=>Ir(K(),t,D.value??(()=>!0)),{data:o}=O(e,[Dt.value,t,D.value],Dr);if(!o)return null;let{times:n,step:s,total:r,completed:i,throughput:l,blockedPercent:c}=o;return a`<${io}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      step=${s}
      lines=${[{name:"Planned",look:"blocked",values:r,shape:"line"},{name:"Completed",look:"completed",values:i,shape:"area"}]}
    />
    <${io}
      title="Throughput"
      note=${`Tasks completed per ${vl[mt(s)]??mt(s)}.`}
      times=${n}
      step=${s}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${io}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      step=${s}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function qr(){return(ue.value===void 0?"":"At the moment being replayed. ")+(D.value?"For the filtered tasks and what they wait for.":"")}function yl(t){let e=D.value,n=(e&&[...K().values()].filter(s=>!ht(s)&&e(s)))?.map(({id:s})=>s);return q("get_plan",{agents:t,goals:n,position:ue.value})}function Sl({samples:t,seconds:e,typical_seconds:o,left_out:n,overdue:s}){return t?e==null?"All the work that is left is failed or held, or waits for such work.":[`Going by ${w(t,"completed task")}, one takes about ${Ut(o)}.`,n&&`The time leaves out ${w(n,"task")} that cannot go on yet.`,s&&`It allows that long again for ${w(s,"overdue task")}.`].filter(Boolean).join(" "):"A forecast needs a task that was claimed and then completed."}function xl({bottlenecks:t}){let e=({id:o,subject:n,holds_up:s})=>a`<li key=${o} class="bottleneck">
      <${F} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*s/t[0].holds_up}%`}}></span></span
      ><b>${k(s)}</b>
    </li>`;return a`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${qr()}${" "}
      ${t.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${t.slice(0,6).map(e)}
    </ol>
  </section>`}function Tl({plan:{forecast:t,order:e,waves:o,critical_path:n,unplannable:s},setAgents:r}){let i=({currentTarget:c})=>c.validity.valid&&r(c.valueAsNumber),l={"Time left":t.seconds===0?"None":Ut(t.seconds),"Tasks left":k(e.length+s.length),Waves:a`<a ...${dt({view:null,waves:"1"})}>${k(o.length)}</a>`,"Critical path":a`<a ...${dt({view:null,critical:"1"})}
      >${w(n.length,"task")}</a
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
          defaultValue=${Nr}
          onInput=${i}
      /></label>
    </div>
    <p class="faint">${qr()} ${Sl(t)}</p>
    <${Pr} figures=${l} />
  </section>`}function _l(){let[t,e]=b(0);ft(wl,()=>e(c=>c+1));let{data:o,error:n}=O(()=>xt(`${jn}/health`),[t]),s=o?.lock_wait?.count?o.lock_wait:{},r=o?.lock_holder,i={"Load time":Ut(o?.load_seconds),"Write time":Ut(o?.write_seconds),"Lock wait, median":Ut(s.p50),"Lock wait, p99":Ut(s.p99),"Working now":se(ie.value),"Working at the peak":Math.max(o?.peak_concurrency??0,se(ie.value))},l=r?`${r.who??"Another program"} has held the lock for ${Ut(r.seconds)}.`:"The lock is free.";return a`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${n?.message??l}</p>
    <${Pr} figures=${i} />
  </section>`}function Cl(){let[t,e]=b(Nr),{data:o,error:n}=O(()=>yl(t),[Dt.value,t,D.value],Dr);return a`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${kl} /></div>
      <div>
        ${n&&a`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&a`<${xl} bottlenecks=${o.bottlenecks} /><${Tl} plan=${o} setAgents=${e} />`}
        <${Lr} /><${_l} />
      </div>
    </div>
  </div>`}var Fr=6;function lo(t,e,o=0){let{ref:n,height:s}=Vt(),[r,i]=b(0),l=E.value.at(-1);ut(()=>{let[f,$]=[n.current,t.indexOf(l)];if(!f||$<0)return;let g=($+1)*e+o-f.clientHeight;f.scrollTop=Math.min($*e,Math.max(f.scrollTop,g)),f.scrollIntoView({block:"nearest",inline:"nearest"})},[l]);let c=Math.max(0,Math.min(r,t.items.length)-Fr),u=Math.ceil((s||innerHeight)/e)+2*Fr,p=t.items.slice(c,c+u).map((f,$)=>({task:f,index:c+$})),d=()=>i(Math.floor((n.current?.scrollTop??0)/e)),m=p.some(({task:f})=>f.id===l)?`row-${l}`:null;return{rows:p,scroller:{ref:n,onScroll:d,"aria-activedescendant":m},size:{height:`${t.items.length*e}px`}}}var co=()=>j(()=>new Set(E.value),[E.value]);function an(t){let e=E.value.filter(o=>o!==t);L(e.length<E.value.length?e:[...e,t])}function jr(t,e){let o=t.indexOf(E.value[0]),n=o<0?e:o,s=t.items.slice(Math.min(n,e),Math.max(n,e)+1).map(({id:r})=>r);L(n>e?s.reverse():s,o>=0)}function uo(t,e,o){let{id:n}=e.items[o];t.shiftKey?jr(e,o):t.ctrlKey||t.metaKey?an(n):L([n])}function po(t,e){if(t.target!==t.currentTarget)return;let[o,n,s]=[Qe(t),e.indexOf(E.value.at(-1)),e.items.length-1],r={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:s};if(o in r&&s>=0){let i=Math.max(0,Math.min(s,r[o]));t.shiftKey?jr(e,i):L([e.items[i].id],n>=0)}else if(o==="Ctrl A")L(e.items.map(({id:i})=>i).reverse());else if(o==="Enter")vs();else return;t.preventDefault()}var Br=()=>a`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${Ne}>Clear the filter</button>
  </div>`;var Ur=96;function Wr(t){return["release","reopen","retry","resume"].find(o=>Ae(t,o,_.user))}var Ol=[{states:["blocked"],arrive:Wr},{states:["held"],arrive:()=>"hold"},{states:["ready"],arrive:Wr},{states:["in_progress"],arrive:()=>"claim"},{states:["failed",...Hn.filter(t=>t!=="failed")],arrive:()=>"fail"},{states:Un("finished"),arrive:()=>"complete"}],Rl=(t,e)=>+!t.stuck-+!e.stuck||t.priority-e.priority,El=(t,e)=>(e.completed_at??0)-(t.completed_at??0),Se=[];function Al(t,e){let o=t.arrive(e);return o?"asks"in tt[o]&&!Oe[o].states.includes(e.state)?Be(tt[o].label,e):void 0:vt(e)??`To block ${h(e.id)}, make it wait for another task.`}function Ml(t,e){let o=Se.filter(i=>!t.states.includes(i.state)),n=e.firstElementChild;Se=[];let s=o.map(i=>Al(t,i)).find(Boolean);if(s)return Ot(s,n.getBoundingClientRect());let r=o.flatMap(i=>{let l=t.arrive(i);return l?{action:tt[l],id:i.id}:[]});r.length&&Wo(r,n)}function Ll(t){let e={ArrowLeft:-1,ArrowRight:1}[t.key];if(!e||t.altKey)return;t.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(t.target)+e],s=n?.getBoundingClientRect().top,r=[...n?.querySelectorAll(".card")??[]].find(i=>i.getBoundingClientRect().top>=s);n?.focus(),r&&L([r.dataset.id??""],!0)}function Il({task:t,lane:e,index:o,total:n,selected:s,onClick:r}){let i=c=>{Se=s?At():[t],c.dataTransfer?.setData("text/plain",`${h(t.id)} ${t.subject}`)},l=ot(t);return a`<div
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
    style=${{top:`${o*Ur}px`}}
    onClick=${r}
    onDragStart=${i}
    onDragEnd=${()=>Se=[]}
  >
    <p dir="auto" title=${t.subject}>${N(t.subject)}</p>
    <div class="row">
      <span class="id">${h(t.id)}</span>
      ${t.priority!==Vn&&a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`}
      <span class="spacer"></span>
      ${l!==e.states[0]?a`<${Rt} task=${t} />`:t.owner?a`<${Z} name=${t.owner} />`:t.labels?.length?a`<span class="tag clip">${t.labels[0]}</span>`:null}
    </div>
    <${hs} task=${t} />
  </div>`}function Dl({state:t,tasks:e}){let o=new Map([[t,0]]);for(let s of e.map(Kn))o.set(s,(o.get(s)??0)+1);let n=Array.from(o,([s,r])=>s===t?k(r):`${k(r)} ${re(s,r)}`).join(" + ");return a`<span class="faint clip" title=${n}>${n}</span>`}function Nl({lane:t}){let[[e],o]=[t.states,D.value],n=Pn(v=>t.states.includes(v.state)&&(!o||o(v)),[o]),s=Nt(n,e==="completed"?El:Rl),{rows:r,scroller:i,size:l}=lo(s,Ur),[c,u]=b(!1),p=co(),d=s.items.length,m=v=>{Se.every(T=>t.states.includes(T.state))||(v.preventDefault(),u(!0))},f=v=>{v.preventDefault(),u(!1),Ml(t,v.currentTarget)},$=E.value.length?s.indexOf(E.value.at(-1))>=0:d>0,g={role:"listbox","aria-label":et[e].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":$?"":null};return a`<section
    class="column"
    data-column=${e}
    data-over=${c}
    onDragEnter=${m}
    onDragOver=${m}
    onDragLeave=${()=>u(!1)}
    onDrop=${f}
  >
    <h2 class="row">
      <${P} look=${e} />${et[e].word}<${Dl}
        state=${e}
        tasks=${s.items}
      />
    </h2>
    <div
      class="cards"
      onKeyDown=${v=>po(v,s)}
      ...${i}
      ...${d?g:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${r.map(({task:v,index:T})=>a`<${Il} key=${v.id} task=${v} lane=${t} index=${T} total=${d} selected=${p.has(v.id)} onClick=${I=>uo(I,s,T)} />`)}
      </div>
      ${!d&&a`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function Pl(){return a`<div class="view board" onKeyDown=${Ll}>
    ${Ol.map(t=>a`<${Nl} lane=${t} />`)}
  </div>`}var ln=36,ql,Hr=Ie("sort"),Fl=()=>!0,jl=t=>!!t.phase,mo=t=>(e,o)=>+!t(e)-+!t(o)||(ql??=new Intl.Collator([],{numeric:!0})).compare(t(e)??"",t(o)??""),xe=t=>(e,o)=>t(e)-t(o),Bl=xe(t=>Wn.indexOf(ot(t)));function Wl({labels:t}){let e=t.slice(0,t.slice(0,2).join("").length>18?1:2),o=t.length-e.length;return a`${e.map(n=>a`<span class="tag clip">${n}</span>`)}
  ${o>0&&a`<span class="id" title=${t.join(", ")}>+${o}</span>`}`}var fo={id:{title:"ID",order:ms,cell:t=>a`<span class="id clip">${h(t.id)}</span>`},subject:{title:"Subject",order:mo(t=>t.subject),cell:t=>a`<span class="clip" dir="auto" title=${t.subject}>${N(t.subject)}</span>`},state:{title:"State",order:(t,e)=>Bl(t,e)||t.priority-e.priority,cell:t=>a`<${Rt} task=${t} />`},owner:{title:"Owner",order:mo(t=>t.owner),cell:t=>t.owner&&a`<${Z} name=${t.owner} />`},priority:{title:"Priority",order:xe(t=>t.priority),cell:t=>a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`},labels:{title:"Labels",order:mo(t=>t.labels?.[0]),cell:({labels:t=[]})=>a`<${Wl} labels=${t} />`},phase:{title:"Phase",order:mo(t=>t.phase),cell:t=>a`<span class="clip" dir="auto">${t.phase}</span>`},waits:{title:"Waits for",order:xe(t=>-t.waiting_on.length),cell:t=>t.waiting_on.length||""},blocks:{title:"Blocks",order:xe(t=>-t.blocks.length),cell:t=>t.blocks.length||""},updated:{title:"Updated",order:xe(t=>-(t.updated_at??0)),cell:t=>t.updated_at?a`<${B} time=${t.updated_at} />`:""}},Ul=({by:t,reversed:e})=>a`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(fo).map(([o,{title:n}])=>a`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===t?e?"descending":"ascending":null}
        >
          <button onClick=${()=>G({sort:o===t&&!e?`-${o}`:o})}>
            ${n}${o===t&&a`<${x} name=${e?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function Hl({task:t,index:e,selected:o,onClick:n}){let s=r=>{r.stopPropagation(),an(t.id)};return a`<div
    id=${`row-${t.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${e+2}
    aria-selected=${o}
    data-id=${t.id}
    data-state=${t.state}
    style=${{top:`${e*ln}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${s}>
      <span class="tick" data-checked=${o}><${x} name="check" /></span>
    </div>
    ${Object.entries(fo).map(([r,{cell:i}])=>a`<div role="gridcell" data-column=${r}>${i(t)}</div>`)}
  </div>`}function Kl(){let t=Hr.value?.replace(/^-/,"")??"",[e,o]=Object.hasOwn(fo,t)?[t,t!==Hr.value]:["state",!1],{order:n}=fo[e],s=j(()=>o?((d,m)=>n(m,d)):n,[n,o]),r=Nt(D.value??Fl,s),{rows:i,scroller:l,size:c}=lo(r,ln,ln),u=co(),p=Nt(jl).items.length>0;return a`<div class="view">
    <div
      class="table"
      role="grid"
      data-phased=${p}
      aria-label="Tasks"
      aria-multiselectable="true"
      aria-rowcount=${r.items.length+1}
      tabindex="0"
      data-keyboard
      hidden=${!r.items.length}
      onKeyDown=${d=>po(d,r)}
      ...${l}
    >
      <${Ul} by=${e} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${i.map(({task:d,index:m})=>a`<${Hl} key=${d.id} task=${d} index=${m} selected=${u.has(d.id)} onClick=${f=>uo(f,r,m)} />`)}
      </div>
    </div>
    ${!r.items.length&&a`<${Br} />`}
  </div>`}var $o=t=>t.state==="held"?t.hold:vt(t);function ho({task:t,item:e,open:o,where:n,children:s}){let r=ot(t),i=t.request?.asked_at??e?.waiting_since;return a`<li class="attention-item" data-task=${t.id} data-look=${r}>
    <div class="inbox-title">
      <a class="task-link" title=${t.subject} ...${o}>
        <${P} look=${r} /><span class="id">${h(t.id)}</span>
        <span class="clip">${t.subject}</span>
      </a>
      <p class="facts">
        <span class="state">${et[r].word}</span>
        ${n&&a`<span class="clip">${n}</span>`}
        ${e?.holds_up?a`<span>Holds up ${w(e.holds_up,"task")}</span>`:null}
        ${i?a`<${B} time=${i} />`:null}
      </p>
    </div>
    <div class="inbox-body">${s}</div>
  </li>`}function bo(t){let e=H(null),o=H(t),[,n]=b({}),s=new Set(t),i=e.current?.matches(":hover, :focus-within")?o.current.filter(c=>s.has(c)):[];o.current=[...new Set([...i,...t])];let l=({pointerType:c})=>c==="mouse"&&n({});return{order:o.current,container:{ref:e,onPointerLeave:l}}}var Gl=10*6e4,Yl=15e3,Vl=400,zl=1e4,Jl=50,Kr=`taskweb.seen.${JSON.stringify([_.user,_.store])}`,Te=J(null),go=J(!1);function cn(){if(bt.peek()==="lost")return;let[t,e]=[Number(localStorage.getItem(Kr)),Date.now()];t&&e-t>=Gl&&([Te.value,go.value]=[{from:t,to:e},!0]),localStorage.setItem(Kr,String(e))}_.store&&(document.hidden||cn(),setInterval(()=>document.hidden||cn(),Yl),document.addEventListener("visibilitychange",()=>document.hidden||cn()));function pn(){let[t,e]=b(0);ft(zl,()=>e(s=>s+1));let o=Te.value?.from;return O(()=>q("get_status",{since:o,limit:Jl}),[Dt.value,o,t],Vl)}var dn=({completed:t,failed:e,cost:o})=>[t.total&&`${k(t.total)} completed`,e.total&&`${k(e.total)} failed`,o.attempts&&`cost ${Yt(o)}`].filter(Boolean),un=({title:t,sample:{tasks:e,total:o}})=>o>0&&a`<h4>${t}</h4>
    <${W}
      items=${e}
      each=${({id:n,subject:s})=>a`<li key=${n}><${F} id=${n} subject=${s} /></li>`}
    />
    ${o>e.length&&a`<p class="faint">These are ${e.length} of ${k(o)}.</p>`}`;function Gr({status:t}){let{running:e,completed:o,failed:n,cost:s}=t,r=Te.value;ut(()=>{go.value=!1},[r]);let c=[...dn(t),e.total&&`${k(e.total)} running now`].filter(Boolean).map(p=>String(p).replaceAll(" ","\xA0")).join(", ")||"Nothing completed or failed";return a`<details class="recap">
    <summary>
      <span><b>${r?"Since you were away":"In the last 24 hours"}</b><span>${c}</span></span
      ><${x} name="down" />
    </summary>
    ${r&&a`<p class="faint">You last had this page open on ${nt(r.from)}.</p>`}
    <${un} title="Failed" sample=${n} />
    <${un} title="Completed" sample=${o} />
    <${un} title="Running" sample=${e} />
    <h4>Cost</h4>
    <p>
      ${s.attempts?`${Yt(s)}, for ${w(s.attempts,"attempt")}.`:"No runner has reported any."}
      ${s.unpriced>0&&` No cost was reported for ${k(s.unpriced)}.`}
    </p>
  </details>`}function Xl({away:t}){let{data:e}=pn(),o=()=>go.value=!1,n=e?.inbox.items.some(({waiting_since:l})=>(l??0)>=t.from),s=e&&(n||dn(e).length>0);if(ut(()=>{e&&!s&&o()},[e]),!s)return null;let{total:r}=e.inbox,i=r&&`${k(r)} ${r===1?"needs":"need"} you`;return a`<div class="banner" role="status" data-look="blocked" data-banner="away">
    <${x} name="history" />
    <p>
      <b title=${`For ${mt(t.to-t.from)}`}>Since you were away:</b>
      ${` ${[i,...dn(e)].filter(Boolean).join(", ")}.`}
    </p>
    <a class="button" ...${dt({side:"attention"},[])}>Catch up</a>
    <button class="button quiet square" aria-label="Dismiss" onClick=${o}>
      <${x} name="close" />
    </button>
  </div>`}var Zl=()=>go.value&&a`<${Xl} key=${Te.value?.from} away=${Te.value} />`;var Ql=/((?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u,tc=t=>t==="\r"?"CR":`U+${t.codePointAt(0)?.toString(16).toUpperCase().padStart(4,"0")}`,Lt=t=>t.split(Ql).map((e,o)=>o%2?a`<span class="control">${tc(e)}</span>`:e);var ec=800,Yr={lines:14,characters:900},Vr=new Map;function oc({task:t,store:e}){let[o,{asked_at:n}]=[`${e}/${t.id}`,t.request],s=j(()=>(Vr.get(o)??n)!==n,[o,n]);Vr.set(o,n);let[r,i]=b(0);return ut(()=>{let l=setTimeout(()=>i(n),ec);return()=>clearTimeout(l)},[n]),s&&r!==n}function wo(t){let{task:e,store:o,decided:n}=t,s=oc(t);return{decide:(i,l,c)=>{let u={task_id:e.id,version:e.version,text:c},p=e.request.kind==="permission";return U(i,l,u,{store:o,final:p}).finally(n)},unread:s}}function fn({task:t,store:e}){let o=`reply/${t.id}`,{field:n,isEmpty:s}=Jt(o,e),[r,i]=[$t(o,e),$t(`${o}/for`,e)],l=String(t.request.asked_at),c=(p,d=l)=>{r.value=p,i.value=p.trim()&&d};return{field:{...n,onInput:({currentTarget:p})=>c(p.value,i.value||l)},isEmpty:s,outdated:!s&&![l,""].includes(i.value),set:c,clear:p=>r.value.startsWith(p)&&c(r.value.slice(p.length),i.value)}}var $n=({noun:t,keep:e,discard:o})=>a`<div class="outdated row wrap" role="status">
    <span>You wrote this for an earlier ${t}.</span>
    <button type="button" class="button" onClick=${e}>Use it here</button>
    <button type="button" class="button quiet" onClick=${o}>Discard it</button>
  </div>`,vo=({label:t,run:e,disabled:o,primary:n})=>a`<button
    type="button"
    class=${`button ${n?"primary":""}`}
    disabled=${o}
    onClick=${at(s=>C(s,e))}
  >
    <span class="clip" title=${t}>${t}</span>
  </button>`,hn=t=>({onKeyDown:jt,onSubmit(e){e.preventDefault(),C(e.currentTarget,t)}});function zr(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=wo(t),{field:r,isEmpty:i,outdated:l,set:c,clear:u}=fn(t),p=f=>n(`Answered ${h(e)}`,"answer_request",f),d=!(i||l||s);return a`<form class="request-form" ...${hn(()=>d&&p(r.value).then(()=>u(r.value)))}>
    <textarea rows="1" aria-label="Your answer…" placeholder="Your answer…" ...${r} />
    ${l&&a`<${$n} noun="question" keep=${()=>c(r.value)} discard=${()=>c("")} />`}
    <div class="row wrap" key=${o.asked_at}>
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>Answer</button>
      ${o.choices?.map(f=>a`<${vo} label=${f} disabled=${s} run=${()=>p(f)} />`)}
    </div>
  </form>`}function Jr(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=wo(t),r=i=>n(`Answered ${h(e)} with \u201C${i}\u201D`,"answer_request",i);return a`<div class="request-form row wrap" key=${o.asked_at}>
    ${o.choices?.map(i=>a`<${vo} label=${i} disabled=${s} run=${()=>r(i)} />`)}
  </div>`}var mn=({text:t})=>a`<pre class="asked" children=${Lt(t)} />`;function ko({full:t,open:e,mayDecide:o,...n}){let{kind:s,asked_at:r}=n.task.request,i=t?.request?.asked_at===r?t.request:void 0,{text:l}=i??n.task.request,c=d=>a`<div class="row"><a class="button" ...${e}>${d}</a></div>`;if(s==="question")return a`<p class="plain-text request-text" tabindex="0">${l}</p>
      ${o&&a`<${zr} ...${n} />`}`;let u=i&&t?.result?.split(`

`)[0];if(s==="review")return a`${u&&a`<p class="plain-text">${Gt(u)}</p>`}
      <p class="plain-text faint">${n.task.request.text}</p>
      ${c("Review the changes")}`;let p=l.slice(0,Yr.characters).split(`
`,Yr.lines).join(`
`);return!i||p!==l?a`<${mn} text=${`${p}\u2026`} />${c("Read all of it")}`:a`<${mn} text=${l} />${o&&a`<${Jr} ...${n} />`}`}var bn=({request:t})=>a`<div class="row">
    <${Z} name=${t.asked_by} /><${B} time=${t.asked_at} />
  </div>`;function Xr({task:t,whole:e}){let{kind:o,text:n}=e??t.request,s=o==="permission";return a`<section class="callout request" aria-label=${et[o].word} data-look=${o}>
    <${bn} request=${t.request} />
    ${s?a`<${mn} text=${n} />`:a`<p class="plain-text request-text" tabindex="0">${n}</p>`}
    ${S.value&&(s?e&&a`<${Jr} task=${t} />`:a`<${zr} task=${t} />`)}
  </section>`}var Zr=Oe.retry.states,nc=[...Zr,"missing","invalid","circular","rewound"],_e=(t,e,o=t.label,n)=>({label:o,run:s=>Ft(t,[e],s,n)}),gn=(t,e)=>({label:`Stop ${h(t)} waiting for ${h(e)}`,run:()=>wt(t,e,!1)}),ee=(t,e)=>_.can_administer?[{label:t,run:()=>U("Repaired the store","doctor",e)}]:[];function sc(t){return t.stale?[_e(tt.release,t.id,"Release",{[t.id]:t.owner})]:t.state==="held"?[_e(tt.resume,t.id)]:[_e(tt.retry,t.id),_e(tt.abandon,t.id)]}function rc(t,{kind:e,task_id:o}){let n=t.waiting_on.includes(o)?[gn(t.id,o)]:[];return Zr.includes(e)?[_e(tt.retry,o,`Retry ${h(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>L([t.id])}]}function ac({kind:t,task_id:e,file:o,related:n=[]}){if(t==="cycle"){let s=i=>n.includes(i);return[...new Set(n)].flatMap(i=>(K().get(i)?.blocked_by??[]).filter(s).map(l=>gn(i,l))).slice(0,4)}return t==="interrupted"||t==="damaged_history"?ee("Dismiss",{fix:!0}):e?t==="missing_blocker"?n.map(s=>gn(e,s)):t==="missing_parent"?[{label:"Clear the parent",run:()=>U(`Cleared the parent of ${h(e)}`,"update_task",{task_id:e,parent:""})}]:t==="rewound"?[...ee("Accept the file",{accept:[e]}),...ee("Restore the newer version",{revert:[e]})]:t==="conflict"?[...ee("Keep it as it is",{accept:[e]}),...ee("Take the other side",{revert:[e]})]:K().get(e)?.subject===o?[]:ee("Repair the file",{fix:!0}):[]}var vn=({words:t,remedies:e})=>a`${t&&a`<p class="plain-text">${N(t)}</p>`}
  ${S.value&&e.length>0&&a`<div class="row wrap">
      ${e.map(({label:o,run:n})=>a`<button key=${o} class="button" onClick=${at(s=>C(s,()=>n(s)))}>${o}</button>`)}
    </div>`}`;function ic({task:t}){let{failed:e,aborted:o,abandoned:n}=ie.value,s=()=>q("explain_task",{task_id:t.id}),{data:r}=O(s,[t,e,o,n,le.value]),i=r?.root_causes.find(({kind:l})=>nc.includes(l));return a`<${vn}
    words=${i?.message??vt(t)}
    remedies=${i?rc(t,i):[]}
  />`}function lc({task:t,item:e}){let o=dt({},[t.id]),n=t.request?a`<${ko}
        task=${t}
        full=${e?.task}
        open=${o}
        mayDecide=${S.value}
      />`:t.stuck?a`<${ic} task=${t} />`:a`<${vn} words=${$o(t)} remedies=${sc(t)} />`;return a`<${ho} task=${t} item=${e} open=${o}>${n}<//>`}function cc(t){let{task_id:e,file:o,message:n,kind:s}=t,r=S.value?ac(t):[],i=e&&s!=="damaged"?a`<${F} id=${e} />`:a`<span class="task-link"
          ><${P} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return a`<li key=${n} class="attention-item">
    ${i}
    <${vn}
      words=${r.length?n:`${n}
${Es(t)}`}
      remedies=${r}
    />
  </li>`}var wn=({title:t,items:e,each:o,first:n})=>e.length>0&&a`<${Q} title=${t} count=${e.length}
    ><${W} items=${e} each=${o} first=${n}
  /><//>`;function uc({needing:t,inbox:e}){let o=new Map(e?.items.map(m=>[m.task.id,m])),n=new Map(t.map(m=>[m.id,m])),s=e?.total===o.size,r=[...new Set([...o.keys(),...s?[]:n.keys()])],{order:i,container:l}=bo(r.filter(m=>n.has(m))),c=m=>e&&(o.has(m)?o.get(m)?.knock_on:n.get(m)?.stuck),u=m=>a`<${lc} key=${m} task=${n.get(m)} item=${o.get(m)} />`,[p,d]=[i.filter(m=>!c(m)),i.filter(c)];return a`<div class="inbox" ...${l}>
    <${wn} title="Waiting for you" items=${p} each=${u} first=${20} />
    <${wn} title="Stuck behind other tasks" items=${d} each=${u} first=${3} />
  </div>`}function dc(){let{items:t}=Nt(Ee),{data:e,error:o}=pn(),n=rt.value?void 0:e,s=Qn.value-le.value.length,r=a`<label class="row faint"
    ><input
      type="checkbox"
      checked=${Zt()}
      onClick=${l=>(l.preventDefault(),setTimeout(Ve))}
    />Notify me</label
  >`,i=a`${n&&a`<${Gr} status=${n} />`}
    <${wn} title="Problems" items=${le.value} each=${cc} />
    ${s>0&&a`<p class="faint">${N(`\`taskweb doctor\` lists ${s} more.`)}</p>`}
    <${uc} needing=${t} inbox=${o?void 0:n?.inbox} />
    ${!t.length&&!le.value.length&&a`<div class="blank">
        <${P} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, permissions, reviews and whatever has gone wrong are listed here.</p>
      </div>`}`;return a`<${Et}
    label="Needs attention"
    heading=${a`<h2>Needs attention</h2>`}
    tools=${r}
    close=${()=>G({side:null})}
  >
    ${e||o?i:a`<div class="blank loading" role="status">Loading…</div>`}
  <//>`}var pc=200,kt=({line:t,removed:e})=>`${e?"removed line":"line"} ${t}`,yo=t=>`${t.commit} ${kt(t)} ${t.path}`,mc=(t,e)=>t.path.localeCompare(e.path)||t.line-e.line;function So({path:t,line:e,removed:o,code:n,text:s}){let r=`\`${t}:${e}\`${o?" (a removed line, by its old number)":""}`,i=n.trim()&&`    ${n.trim().slice(0,pc)}`;return[r,i,s.trim()].filter(Boolean).join(`

`)}function Qr(t,e=""){let o=$t(`comments/${t}`),n=()=>JSON.parse(o.value||"[]"),s=l=>o.value=l.length?JSON.stringify(l.sort(mc)):"",r=l=>n().filter(c=>yo(c)!==yo(l)),i=()=>n().filter(({text:l})=>l.trim());return{commit:e,on:l=>n().filter(c=>c.commit===e&&c.path===l),written:()=>i().filter(l=>l.commit===e),earlier:()=>i().filter(l=>l.commit!==e),put:l=>s([...r(l),l]),remove:l=>s(r(l)),forget(l){let c=new Map(l.map(u=>[yo(u),u.text]));s(i().filter(u=>c.get(yo(u))!==u.text))}}}function ta({comment:t,comments:e,leave:o}){let n=kt(t),s=()=>(o(),e.remove(t)),r=({currentTarget:l})=>e.put({...t,text:l.value});function i(l){let c=l.key==="Enter"&&(l.ctrlKey||l.metaKey);l.isComposing||!(c||l.key==="Escape")||(l.preventDefault(),t.text.trim()?o():s())}return a`<div class="line-comment request-form" data-comment=${n}>
    <textarea
      rows="2"
      aria-label=${`Your comment on ${n}`}
      placeholder=${`What should change on ${n}?`}
      value=${t.text}
      onInput=${r}
      onKeyDown=${i}
    />
    <button
      class="button quiet square"
      aria-label=${`Remove the comment on ${n}`}
      onClick=${s}
    >
      <${x} name="close" />
    </button>
  </div>`}var fc={added:"+",removed:"\u2212"},ea={ArrowUp:-1,ArrowDown:1,PageUp:-20,PageDown:20,Home:-1/0,End:1/0},xo=t=>({line:t.new??t.old??0,removed:t.kind==="removed"});function $c(t,e,o){let n=o===1,[s,{kind:r,spans:i,left_out:l}]=[xo(t),t],c=a`<span>${t.old}</span><span>${t.new}</span>`,u=e&&s.line?a`<button
          class="gutter"
          tabindex=${n?0:-1}
          aria-label=${`Comment on ${kt(s)}`}
          data-gutter=${kt(s)}
          onClick=${e}
        >
          ${c}
        </button>`:a`<span class="gutter">${c}</span>`,p=i.map(([m,f])=>m?a`<span class=${m}>${Lt(f)}</span>`:Lt(f)),d=l&&a`<span class="control">${w(l,"more character")}</span>`;return a`<div key=${o} class="diff-line" data-line=${r}>
    ${u}<span class="sign">${fc[r]}</span><code>${p}${d}</code>
  </div>`}function hc(t){let e=t.currentTarget;if(!ea[t.key])return;let o=[...e.querySelectorAll("button.gutter")],n=o.indexOf(t.target);n<0||(t.preventDefault(),o[Math.max(0,Math.min(n+ea[t.key],o.length-1))].focus())}function oa({path:t,lines:e,comments:o}){let n=H(null),s=H(""),r=m=>n.current?.querySelector(m)?.focus(),i=m=>r(`[data-comment="${m}"] textarea`);St(()=>{s.current&&i(s.current),s.current=""});let l=(m,f)=>()=>{let $=kt(xo(m));if(f.on(t).some(v=>kt(v)===$))return i($);s.current=$;let g=m.spans.map(([,v])=>v).join("");f.put({...xo(m),commit:f.commit,path:t,code:g,text:""})},c=j(()=>e?.map((m,f)=>$c(m,o&&l(m,o),f)),[e,o?.commit]),u=new Map(o?.on(t).map(m=>[kt(m),m]));if(!e&&!u.size)return null;function p(m){let f=u.get(m);return u.delete(m),f?a`<${ta} key=${m} comment=${f} comments=${o} leave=${()=>r(`[data-gutter="${m}"]`)} />`:[]}let d=(e??[]).flatMap((m,f)=>[c?.[f],p(kt(xo(m)))].flat());return a`<div class="diff-lines" ref=${n} onKeyDown=${hc}>
    ${[...d,...[...u.keys()].map(p)]}
  </div>`}var bc={added:"New",deleted:"Deleted",renamed:"Renamed"},gc={100644:"a plain file",100755:"an executable file",12e4:"a link",16e4:"a submodule"},na=(t,e)=>xt(`${V(_.store??"")}/tasks/${encodeURIComponent(t)}/changes?${new URLSearchParams(e)}`);function kn({id:t,version:e},o=!1){return O(()=>na(t,{folded:o}).catch(s=>{if(s instanceof z&&s.code==="task_invalid_state")return null;throw s}),[e,o])}function sa(t,e){let[o,n]=b([]),s=o.length>t.length?o:t;return{items:s,more:i=>C(i,async()=>n([...s,...await e(s.length)]))}}var ra=({added:t,removed:e})=>a`<span class="line-counts">
    <span data-line="added">+${k(t)}</span>
    <span data-line="removed">−${k(e??0)}</span>
  </span>`;function wc({former_path:t,modes:e,added:o,clipped:n,length:s}){let[r,i]=(e??[]).map(l=>gc[l]??l);return[t&&["It was named ",a`<code>${Lt(t)}</code>`,"."],e&&`It was ${r}, and is now ${i}.`,o===null&&"It is a binary file, so it has no lines to show.",n&&`${s?"Some of its changes":"Its changes"} were too large to keep here.`].filter(Boolean)}function vc({file:t,load:e,comments:o}){let{path:n,length:s,added:r,removed:i,change:l}=t,{items:c,more:u}=sa(t.lines,g=>e({path:n,start:g})),[p,d]=b(!1),m=c.length>0&&!p,f=g=>c.length?d(m):u(g),$=a`<code class="file-path">${Lt(n)}</code>
    ${l&&a`<span class="tag">${bc[l]}</span>`}<span class="spacer"></span>
    ${r||i?a`<${ra} added=${r} removed=${i} />`:null}`;return a`<li class="diff-file" data-path=${n}>
    ${s?a`<button class="file-title" aria-expanded=${m} onClick=${at(f)}>
            <${x} name=${m?"down":"right"} />${$}
          </button>`:a`<div class="file-title"><span class="icon"></span>${$}</div>`}
    ${wc(t).map(g=>a`<p class="file-remark">${g}</p>`)}
    <${oa} path=${n} lines=${m?c:void 0} comments=${o} />
    ${m&&c.length<s&&a`<button class="button quiet more-lines" onClick=${at(u)}>
        Show more (${w(s-c.length,"line")} left)
      </button>`}
  </li>`}function yn({id:t,diff:e,comments:o,folded:n,children:s}){let{attempt:r,commit:i,total:l}=e,c=f=>na(t,{attempt:r,commit:i,...f}),u=async f=>(await c({start:f})).files,{items:p,more:d}=sa(e.files,u),m=a`<${ra} added=${e.added} removed=${e.removed} />
    <code class="faint" title=${`Commit ${i}`}>${i.slice(0,8)}</code>`;return a`<${Q} title="Changes" count=${l} tool=${m}>
    ${e.clipped&&a`<p class="callout" data-look="held">These changes are too large to keep whole. Git has all of them, in that commit.</p>`}
    ${o&&l>0&&a`<p class="faint">Press a line’s number to comment on it.</p>`}
    <ul class="diff-files">
      ${p.map(f=>a`<${vc} key=${f.path} file=${f} load=${c} comments=${o} />`)}
    </ul>
    ${!n&&p.length<l&&a`<button class="button quiet unfold" onClick=${at(d)}>
        Show more (${w(l-p.length,"file")} left)
      </button>`}
    ${s}
  <//>`}function kc({task:t}){let[e,o]=b(!0),{data:n,error:s}=kn(t,e);return s?a`<p class="form-error" role="alert">${s.message}</p>`:n?.total?a`<${yn} key=${n.commit} id=${t.id} diff=${n} folded=${e}>
    <button class="button quiet unfold" onClick=${()=>o(!e)}>
      ${e?"Show":"Hide"} the
      diff${n.files.length<n.total&&e&&` of all ${k(n.total)} files`}
    </button>
  <//>`:null}var aa=({task:t})=>t.request?.kind!=="review"&&a`<${kc} task=${t} />`;var ia="What should the agent change?";function yc({task:t,comments:e,loaded:o}){let{decide:n,unread:s}=wo({task:t}),r=fn({task:t}),[i,l]=[r.field.value,e.written()],c=o?e.earlier():[],u=r.outdated||c.length>0,p=[i.trim(),...l.map(So)].filter(Boolean).join(`

`),d=!!p&&o&&!u&&!s;async function m(){d&&(await n(`Sent back ${h(t.id)}`,"request_changes",p),r.clear(i),e.forget(l))}let f=()=>n(`Approved ${h(t.id)}`,"approve_work");function $(I){r.set(I.filter(Boolean).join(`

`)),e.forget(c)}let g=()=>$([i,...c.map(So)]),v=()=>$(r.outdated?[]:[i]),T=l.length?` with ${w(l.length,"comment")}`:"";return a`<form class="request-form review-form" ...${hn(m)}>
    <textarea rows="1" aria-label=${ia} placeholder=${ia} ...${r.field} />
    ${c.length>0&&a`<pre class="request-text" tabindex="0">${c.map(So).join(`

`)}</pre>`}
    ${u&&a`<${$n} noun="version" keep=${g} discard=${v} />`}
    <div class="row wrap">
      <${vo} label="Approve" run=${f} primary=${!p} disabled=${!o||s} />
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>
        Send back${T}
      </button>
      ${p&&a`<span class="faint">Approving sends none of this.</span>`}
    </div>
  </form>`}function la({task:t,whole:e,children:o}){let{data:n,error:s}=kn(t),r=Qr(t.id,n?.commit),i=t.work?.commit,l=n!==void 0&&i&&n?.commit!==i;return a`<section class=${`review ${t.work?"wide":""}`} aria-label="Review">
    <div class="callout request" data-look="review">
      <${bn} request=${t.request} />
      <p class="plain-text request-text" tabindex="0">${N((e??t.request).text)}</p>
    </div>
    ${o} ${s&&a`<p class="form-error" role="alert">${s.message}</p>`}
    ${l?a`<p class="faint">
            No changes are recorded for this work. Git has it at <code>${i}</code>.
          </p>`:n&&a`<${yn}
            key=${n.commit}
            id=${t.id}
            diff=${n}
            comments=${S.value?r:void 0}
          />`}
    ${S.value&&a`<${yc} task=${t} comments=${r} loaded=${n!==void 0} />`}
  </section>`}var Sn=4e3;function Sc(t){let e=[];for(;t.length>Sn;){let o=t.slice(0,Sn),n=Sn-+/[\ud800-\udbff]$/.test(o),s=o.lastIndexOf(`
`)+1||o.lastIndexOf(" ")+1||n;e.push(t.slice(0,s)),t=t.slice(s)}return[...e,t]}var ca=t=>`\u2026 ${k(t)} bytes left out \u2026`,xn=class{conversation=J({entries:[]});log=J("");error=J("");started=J(!1);#e=[];#o=new Map;#t="";#n=0;#s="";receive(e){if(e.type==="attempt"&&(this.error.value=""),e.reset)[this.#e,this.#o,this.#t]=[[],new Map,""],this.started.value=!0;else if(e.type==="error")this.error.value=e.error.message;else if(this.started.peek())e.type==="activity"?this.#a(e):e.type==="log"&&this.#i(e);else return}#a({entries:e,omitted:o,offset:n,more:s}){o&&this.#r({id:` ${n}`,kind:"remark",time:0,text:ca(o)});for(let r of e)this.#r(r);s||(this.conversation.value={entries:this.#e})}#r(e){let o=this.#e,n=this.#o.get(e.id)??o.length;if(e.kind==="tool")o[n]=e;else{let s=o[n],[r,...i]=Sc((s?.text??"")+(e.text??""));o[n]={...s??e,text:r};for(let l of i)n=o.push({...e,text:l,continues:!0})-1}this.#o.set(e.id,n)}#i({text:e,tail:o}){this.#t+=e,o&&(this.#s=(o.omitted?`
${ca(o.omitted)}
`:"")+o.text),!(this.#t.length<this.#n)&&(this.#n=this.#t.length,this.log.value=this.#t+this.#s)}};function ua(t,e){let o=j(()=>new xn,[t,e]);return St(()=>{let n=Jn(s=>{let r=s.attempt?.number??s.attempt??e;s.task_id===t&&r===e&&o.receive(s)});return Oo({type:"watch_task",task_id:t,attempt:e}),()=>{n(),Oo({type:"watch_task",task_id:null})}},[o]),o}var xc=8,Tn=t=>t.scrollHeight-t.scrollTop-t.clientHeight<xc;function _n({label:t,length:e,size:o,draw:n}){let s=H(null),r=H({size:o,start:0,end:0,cut:!1,follows:!0,fromEnd:0}).current,[,i]=b(0),l=()=>i(m=>m+1),c=!s.current||Tn(s.current)&&!r.fromEnd;r.follows=c&&!r.cut,r.follows&&(r.start=Math.max(e-r.size,0)),c&&(r.end=(r.follows?e:r.end)+o),r.cut=r.end<e,St(()=>{let m=s.current;(r.follows||r.fromEnd)&&(m.scrollTop=m.scrollHeight-r.fromEnd),r.fromEnd=0});let u=({currentTarget:m})=>Tn(m)!==r.follows&&l();function p(){let m=s.current;r.start=Math.max(r.start-o,0),Tn(m)&&(r.size+=o),r.fromEnd=m.scrollHeight-m.scrollTop,l()}function d(){r.cut=!1,s.current?.scrollTo(0,s.current.scrollHeight),s.current?.focus({preventScroll:!0}),l()}return a`<div class="following">
    <div
      class="following-box"
      ref=${s}
      role="log"
      aria-live="off"
      aria-label=${t}
      tabindex="0"
      onScroll=${u}
    >
      ${r.start>0&&a`<button class="button quiet" onClick=${p}>Show earlier</button>`}
      ${n(r.start,r.end)}
    </div>
    ${!r.follows&&a`<button class="button following-latest" onClick=${d}>
        <${x} name="down" />Latest
      </button>`}
  </div>`}var Tc=60,_c=2e4,Cc=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,Oc={pending:["Waiting","blocked"],running:["Running","in_progress"],completed:["Done","completed"],failed:["Failed","failed"],unfinished:["Unfinished","abandoned"]},Rc=t=>t.split("\r").findLast(Boolean)??"",Cn=t=>t.replace(Cc,"").split(`
`).map(Rc).join(`
`);function Ec({title:t,text:e,time:o,outcome:n="pending"},s){let r=!s&&(n==="pending"||n==="running"),[i,l]=Oc[r?"unfinished":n],c=a`<${P} look=${l} />
    <span class="tool-title">${t??"A tool"}</span>
    <span class="tool-outcome" data-look=${l} title=${nt(o)}>${i}</span>`;return e?a`<details>
    <summary class="tool-call">${c}</summary>
    <pre>${Cn(e)}</pre>
  </details>`:a`<div class="tool-call">${c}</div>`}var Ac=({entry:t,running:e})=>j(()=>a`<div class="entry" data-kind=${t.kind}>
        ${t.by&&!t.continues&&a`<${Z} name=${t.by} />`}
        ${t.kind==="tool"?Ec(t,e):a`<p class="plain-text" dir="auto">${Cn(t.text??"").trim()}</p>`}
      </div>`,[t,e]);function da({id:t,number:e,running:o}){let n=ua(t,e),[s,r]=b(!1),[{entries:i},l]=[n.conversation.value,n.log.value],c=n.error.value,u=(f,$)=>i.slice(f,$).map((g,v)=>a`<${Ac} key=${f+v} entry=${g} running=${o} />`),p=(f,$)=>a`<pre>${Cn(l.slice(f,$))}</pre>`,d=i.length>0,m=n.started.value&&!d&&!l;return a`${d&&a`<${_n}
      label=${`Conversation of attempt ${e}`}
      length=${i.length}
      size=${Tc}
      draw=${u}
    />`}
  ${d&&l&&a`<button class="button quiet unfold" onClick=${()=>r(!s)}>
      ${s?"Hide the log":"Show the log"}
    </button>`}
  ${l&&(s||!d)&&a`<${_n}
      label=${`Log of attempt ${e}`}
      length=${l.length}
      size=${_c}
      draw=${p}
    />`}
  ${m&&a`<p class="faint">${o?"No output yet.":"It printed nothing."}</p>`}
  ${c&&a`<p class="form-error" role="alert">${c}</p>`}`}function pa({id:t,job:e}){let o=`message/${t}`,{field:n,isEmpty:s,send:r}=Jt(o),[i,l]=b(!1),c=e?.takes_messages;if(!c&&s&&!i)return null;let u=!c&&zt.value!==null,p=f=>Pt("send_message",{task_id:t,text:f,attempt:e?.attempt},{source:o}),d=f=>We(t,f,o);return a`<form class="note-form" onSubmit=${f=>{f.preventDefault(),C(f.currentTarget,()=>r(u?d:p))}} onKeyDown=${jt}>
    <textarea
      rows="2"
      aria-label="Message to the agent"
      placeholder=${u?"The agent has ended.":"Send the agent a message\u2026"}
      onFocus=${()=>l(!0)}
      onBlur=${()=>l(!1)}
      ...${n}
    />
    ${!s&&a`<div class="row">
        ${u&&a`<span class="faint">No agent is there to read this.</span>`}
        <button key=${u} class="button primary">${u?"Leave as a note":"Send"}</button>
      </div>`}
  </form>`}var Mc={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]};function Lc({agent_name:t,tokens:e,cost_usd:o}){if(!t&&e===void 0&&o===void 0)return"";let n=o===void 0?"cost unknown":me(o);return[t,e!==void 0&&w(e,"token"),n].filter(Boolean).join(" \xB7 ")}function Ic({id:t,attempt:e,job:o,open:n,toggle:s}){let{number:r,started_at:i,ended_at:l,gist:c}=e,[u,p]=Mc[e.outcome],d=e.outcome==="running",m=Lc({...e,...o});return a`<li class=${d?"run is-running":"run"}>
    <button class="run-title" aria-expanded=${n} title=${e.agent} onClick=${s}>
      <${P} look=${p} /><b>Attempt ${r}</b>
      <span class="clip">${u}${l&&` after ${mt(l-i)}`}</span>
      <span class="spacer"></span><${B} time=${i} />
    </button>
    ${m&&a`<p class="run-reason run-usage">${m}</p>`}
    ${c&&a`<p class="run-reason plain-text">${c}</p>`}
    ${n&&a`<${da} id=${t} number=${r} running=${d} />`}
    ${d&&o&&a`<${Pe} job=${o} />`}
  </li>`}function ma({task:t,detail:e}){let[o,n]=[!!e,fs.value.get(t.id)],{data:s}=O(async()=>o?q("list_attempts",{task_id:t.id}):void 0,[t.version,t.stale,o,n?.attempt]),[r,i]=b(void 0),l=j(()=>a`<${aa} task=${t} />`,[t]),c=s?.attempts.toReversed()??[],[u,...p]=c;if(!u)return null;let d=r??u.number,m=g=>C(g.currentTarget,()=>U(`Stopped ${h(t.id)}`,"stop_run",{task_id:t.id,attempt:u.number,force:!0},{final:!0})),f=t.status==="in_progress"&&t.started_at===u.started_at,$=g=>a`<${Ic}
      key=${g.number}
      id=${t.id}
      attempt=${g}
      job=${n?.attempt===g.number?n:void 0}
      open=${g.number===d}
      toggle=${()=>i(g.number===d?0:g.number)}
    />`;return a`<${Q}
      title="Attempts"
      count=${c.length}
      tool=${S.value&&f&&a`<button class="button" onClick=${m}>Stop</button>`}
    >
      <ul>
        ${$(u)}
        ${S.value&&a`<li class="run"><${pa} id=${t.id} job=${f?n:void 0} /></li>`}
        ${p.map($)}
      </ul> <//
    >${l}`}var fa=200,Dc=700,$a=({safe:t,text:e})=>t?a`<div class="markdown" dangerouslySetInnerHTML=${{__html:t}}></div>`:a`<p class="plain-text">${e}</p>`,Nc=({detail:t})=>t?.task.notice&&a`<p class="faint">${t.task.notice}</p>`;function Pc({task:t}){let e=(s,r)=>a`<button
      class="tag clip"
      title=${`Filter by this ${s}`}
      onClick=${()=>De(s,r)}
    >
      ${r}
    </button>`,o=s=>s&&a`<${B} time=${s} />`,n=Object.entries({Owner:t.owner&&a`<${Z} name=${t.owner} />`,Priority:a`${Tt[t.priority]} <span class="faint">P${t.priority}</span>`,Parent:t.parent&&a`<${F} id=${t.parent} />`,Labels:t.labels?.length&&t.labels.map(s=>e("label",s)),Phase:t.phase&&e("phase",t.phase),"Not before":t.not_before&&nt(t.not_before),Created:o(t.created_at),Started:o(t.started_at),"Lease ends":t.lease_expires_at&&nt(t.lease_expires_at),"Kept work":t.work?.place&&a`<span class="plain-text">${t.work.place}</span>`,Completed:o(t.completed_at)}).filter(([,s])=>s);return a`<dl class="properties">
    ${n.map(([s,r])=>a`<dt>${s}</dt>
          <dd>${r}</dd>`)}
  </dl>`}function On({task:t,detail:e,field:o,title:n=gt(o)}){let[s,r]=b(!1),i=(e?.task??t)[o];if(!i)return null;let l=!s&&i.length>Dc,c=()=>{r(!0),e?.cut[o]&&e.loadWhole(o)};return a`<${Q} title=${n}>
    <div class=${l?"folded":""} onFocusIn=${c}>
      <${$a} safe=${e?.html[o]} text=${i} />
    </div>
    ${(l||e?.cut[o])&&a`<button class="button quiet unfold" onClick=${c}>Show all</button>`}
  <//>`}function qc({id:t}){let e=`note/${t}`,{field:o,isEmpty:n,send:s}=Jt(e),r=l=>We(t,l,e);return a`<form class="note-form" onSubmit=${l=>{l.preventDefault(),C(l.currentTarget,()=>s(r))}} onKeyDown=${jt}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      ...${o}
    />
    ${!n&&a`<button class="button primary">Add note</button>`}
  </form>`}function Fc({task:t,detail:e}){let o=(e?.task??t).notes??[],n=S.value&&!t.gone&&t.state!=="invalid",s=e?.cut.notes??o.length;if(!s&&!n)return null;let r=`Show ${w(s-o.length,"earlier note")}`;return a`<${Q} title="Notes" count=${s}>
    <${ve} detail=${e} part="notes" label=${r} />
    ${o.map((i,l)=>a`<article class="note">
          <div class="row">
            <${Z}
              name=${i.author||"unknown"}
            />${i.time?a`<${B} time=${i.time} />`:null}
          </div>
          <${$a} safe=${e?.html.notes[l]} text=${i.text} />
        </article>`)}
    ${n&&a`<${qc} key="form" id=${t.id} />`}
  <//>`}function jc({task:t,detail:e}){let o=Object.entries((e?.task??t).metadata??{});return!o.length&&!e?.cut.metadata?null:a`<${Q} title="Metadata">
    <dl class="properties">
      ${o.map(([n,s])=>a`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof s=="string"?s:JSON.stringify(s)}
            </dd>`)}
    </dl>
    <${ve} detail=${e} part="metadata" label="Show all" />
  <//>`}function Bc({task:t}){let{data:e}=O(()=>Bt({task_id:t.id,limit:fa}),[t.version,t.state]);if(!e?.entries.length)return null;let o=({position:n,time:s,actor:r,verb:i,detail:l})=>a`<li key=${n} class="history-row">
      <span><b>${r}</b> ${i} this${l&&`: ${Gt(l)}`}</span
      ><${B} time=${s} />
    </li>`;return a`<${Q} title="History">
    <${W} items=${e.entries.toReversed()} each=${o} />
    ${e.more&&a`<p class="faint">These are the latest ${fa} changes.</p>`}
  <//>`}function Wc({task:t,detail:e}){if(!t.request)return null;let{kind:o,asked_at:n}=t.request,s=e?.task.request?.asked_at===n?e:void 0,r=s?.task.request;return o!=="review"?a`<${Xr} task=${t} whole=${r} />`:a`<${la} key=${n} task=${t} whole=${r}>
    <${On} field="result" title="Summary" task=${t} detail=${s} />
  <//>`}var ha=[Wc,ar,Nc,ma,Pc,As,lr,t=>t.task.request?.kind!=="review"&&a`<${On} field="result" ...${t} />`,t=>a`<${On} field="description" ...${t} />`,cr,ur,dr,Fc,jc,Bc];var ba=["Abandon","Delete"],Uc=["Approve","Send back"],To=()=>L([]);function ga({chosen:t}){let e=t.length>1,o=t[0]?.request?.kind==="review"?[...ba,...Uc]:ba,n=S.value?Ke(t).filter(({action:s})=>e||!o.includes(s.label)):[];return a`<div class="side-actions row wrap">
    ${n.map(({action:s,ids:r})=>a`<button
          key=${s.label}
          class="button"
          title=${s.key&&`${s.label} (${s.key})`}
          onClick=${at(i=>Ft(s,r,i))}
        >
          ${s.label}${e&&a` <span class="faint">${r.length}</span>`}
        </button>`)}
  </div>`}function wa(){return a`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:e})=>st({title:"Task actions",anchor:e,choices:()=>te(ge(),{anchor:e})})}
  >
    <${x} name="more" />
  </button>`}function Hc({task:t}){let e=!t.gone&&t.state!=="invalid",{data:o,error:n}=rr(t.id,e),s=()=>Ge(t.id),r=de.value==="attention"&&a`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${To}>
      <${x} name="left" />
    </button>`;return a`<${Et}
    label="Task"
    heading=${a`${r}<span class="id">${h(t.id)}</span><${Rt} task=${t} />`}
    tools=${a`${S.value&&e&&a`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${s}><${x} name="edit" /></button>`}<${wa} />`}
    close=${To}
  >
    <h2 class="side-title">${N(t.subject)}</h2>
    <${ga} chosen=${[t]} />
    ${n&&!o&&a`<p class="form-error" role="alert">${n.message}</p>`}
    ${ha.map(i=>a`<${i} task=${t} detail=${e?o:void 0} />`)}
  <//>`}var Kc=()=>a`<${Et}
    label="Selection"
    heading=${a`<h2>${He(E.value)} selected</h2>`}
    tools=${a`<${wa} />`}
    close=${To}
  >
    <${ga} chosen=${At()} />
    <${W}
      first=${20}
      items=${E.value}
      each=${t=>a`<li key=${t}><${F} id=${t} /></li>`}
    />
  <//>`,Gc=({id:t})=>a`<${Et} label="Task" heading=${a`<span class="id">${h(t)}</span>`} close=${To}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${rt.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function Yc(){let[t,...e]=E.value;if(e.length)return a`<${Kc} />`;let o=_t(t);return o?a`<${Hc} key=${t} task=${o} />`:a`<${Gc} id=${t} />`}var Vc={running:["Running","in_progress"],paused:["Paused","held"],finishing:["Finishing up","completed"]},ka={pause:{leadsTo:"paused",words:"Asked to pause"},resume:{leadsTo:"running",words:"Asked to resume"},finish:{leadsTo:"finishing",words:"Asked to finish up"}},zc=1e4,oe=J({});function Jc(t,{action:e,jobs:o,time:n}){return(e==="jobs"?t.job_count===o:t.state===ka[e].leadsTo)||t.seen_at>n+zc}function ya(){let t=Object.entries(oe.peek()).filter(([e,o])=>{let n=zt.peek()?.find(s=>s.id===e);return n&&!Jc(n,o)});oe.value=Object.fromEntries(t)}zt.subscribe(ya);var Sa=({id:t},e,o,n)=>C(e,async()=>{let{result:s}=await Pt("control_runner",{runner:t,action:o,jobs:n});oe.value={...oe.value,[t]:s},ya()}),Xc=({action:t,jobs:e=0})=>t==="jobs"?`Asked for ${w(e,"job")}`:ka[t].words;function Zc({cost_usd:t,tokens:e,unpriced:o,budget_usd:n}){return[t===void 0?"Cost unknown":`${me(t)} spent`,t!==void 0&&o&&`${w(o,"attempt")} of unknown cost`,e!==void 0&&w(e,"token"),n&&`budget ${me(n)}`].filter(Boolean).join(" \xB7 ")}function Qc({runner:t}){let e=oe.value[t.id]?.jobs,o=Array.from({length:t.max_job_count},(s,r)=>r+1),n=({currentTarget:s})=>Sa(t,s,"jobs",Number(s.value));return a`<label class="row job-count">
    Jobs at once
    <select class="button" value=${e??t.job_count} onChange=${n}>
      ${o.map(s=>a`<option value=${s}>${s}</option>`)}
    </select>
  </label>`}function tu({runner:t}){let e=(n,s,r,i)=>a`<button
      key=${n}
      class="button"
      title=${r}
      disabled=${i}
      onClick=${at(l=>Sa(t,l,n))}
    >
      ${s}
    </button>`,{state:o}=t;return a`<div class="row wrap runner-controls">
    ${o==="running"?e("pause","Pause","Start no more tasks for now. Running ones go on."):e("resume","Resume","Start tasks again")}
    ${e("finish","Finish up","End once the running tasks have",o==="finishing")}
    <span class="spacer"></span>
    ${t.max_job_count>1&&a`<${Qc} runner=${t} />`}
  </div>`}var va=({label:t,runner:{jobs:e,seen_at:o},ids:n})=>a`<ol class="short-list" aria-label=${t}>
    ${n.map(s=>{let r=e.find(({task_id:i})=>i===s);return a`<li key=${s} class="runner-job">
        <${F} id=${s} />${r&&a`<${Pe} job=${{...r,seen_at:o}} />`}
      </li>`})}
  </ol>`;function eu({runner:t}){let{agent:e,host:o,jobs:n,merge_queue:s}=t,[r,i]=Vc[t.state],l=oe.value[t.id],c=n.map(u=>u.task_id).filter(u=>!s.includes(u));return a`<section class="section runner" aria-label=${`Runner ${e}`}>
    <div class="row">
      <b class="clip" title=${t.id}>${e}</b><span class="spacer"></span>
      <span class="state" role="status" data-look=${l?"blocked":i}>
        ${l?`${Xc(l)}\u2026`:a`<${P} look=${i} />${r}`}
      </span>
    </div>
    <p class="runner-facts">
      On ${o}, started <${B} time=${t.started_at} />
      ${t.label&&`, for tasks labelled ${t.label}`}
    </p>
    ${S.value&&a`<${tu} runner=${t} />`}
    <p class="runner-facts">${Zc(t)}</p>
    ${t.why&&a`<p class="callout plain-text" data-look=${i}>${t.why}</p>`}
    <h3>Jobs <span class="faint">${n.length} of ${t.job_count}</span></h3>
    <${va} label="Jobs" runner=${t} ids=${c} />
    ${s.length>0&&a`<h3>Merge queue <span class="faint">${s.length}</span></h3>
        <${va} label="Merge queue" runner=${t} ids=${s} />`}
  </section>`}function ou(){let{ready:t=0,approved:e=0}=$s()??{},o=[t>0&&`${w(t,"task")} can start.`,e>0&&`The work of ${w(e,"task")} is approved, and not merged yet.`];return a`<div class="blank">
    <h2>No runner is at work</h2>
    <p>${o.filter(Boolean).join(" ")||"A runner starts an agent on each ready task."}</p>
    ${Me&&a`<p>To start one, run this in your project’s folder:</p>
        <pre class="runner-command"><code>${_.command} run --agent claude</code></pre>`}
  </div>`}function nu(){let t=zt.value,e=bt.value==="live"?"":"They show again once the server answers.";return a`<${Et}
    label="Runners"
    heading=${a`<h2>Runners</h2>`}
    close=${()=>G({side:null})}
  >
    ${!t&&a`<p class="faint">${e}</p>`}
    ${t?.length===0&&a`<${ou} />`}
    ${t?.map(o=>a`<${eu} key=${o.id} runner=${o} />`)}
  <//>`}var su="spec-kit, Kiro, OpenSpec, Beads, Task Master, Backlog.md, Ralph, superpowers and Cursor",ru=`- [x] T1 Design the page
- [ ] T2 Build it (depends on T1)
- [ ] T3 Ship it (after T2)`,Ce=J(!1),_o=J(null);async function Rn(t,e=()=>({})){Ce.value=!0,_o.value=null;try{let{result:o}=await Bn(`/home/${t}`,await e());location.assign(V(o.store))}catch(o){if(!(o instanceof z))throw o;_o.value={way:t,message:o.message}}finally{Ce.value=!1}}var _a=t=>Rn("plan",()=>{if(t.length===1)return Jo(t[0]);throw new z({code:"invalid_arguments",message:"Drop one file at a time."})});function au(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.length&&_a(t.files),t.click()}function Ca({plan:t}){let e=o=>{o.dataTransfer?.types.includes("Files")&&(o.preventDefault(),o.stopPropagation(),document.documentElement.classList.toggle("dropping",o.type==="dragover"),o.type==="drop"&&_a(o.dataTransfer.files))};return t?{onDragOver:e,onDragLeave:e,onDrop:e}:{}}var iu=t=>t?.scrollIntoView({block:"nearest"}),Oa=({way:t})=>_o.value?.way===t&&a`<p class="form-error" role="alert" ref=${iu}>${_o.value.message}</p>`;function lu(){let[t,e]=b("");return a`<form class="store plan-form" onSubmit=${n=>{n.preventDefault(),Rn("plan",()=>({content:t}))}}>
    <h3>Drop or paste a plan</h3>
    <label class="field">
      A Markdown checklist, a CSV table, or a file from any of these tools
      <textarea
        aria-label="Text of the plan"
        spellcheck=${!1}
        placeholder=${ru}
        value=${t}
        onInput=${n=>e(n.currentTarget.value)}
      ></textarea>
    </label>
    <${Oa} way="plan" />
    <div class="row">
      <button class="button primary" disabled=${Ce.value||!t.trim()}>
        Show the plan
      </button>
      <button type="button" class="button" disabled=${Ce.value} onClick=${au}>
        Choose a file…
      </button>
    </div>
  </form>`}var xa=({way:t,title:e,action:o,children:n})=>a`<div class="store offer">
    <h3>${e}</h3>
    <p class="faint">${n}</p>
    <${Oa} way=${t} />
    <button class="button" disabled=${Ce.value} onClick=${()=>Rn(t)}>${o}</button>
  </div>`,Ta=({title:t,command:e,children:o})=>a`<div>
    <h3>${t}</h3>
    <p class="faint">${o}</p>
    <pre><code>${e}</code></pre>
  </div>`;function Ra({offers:t,first:e,awaitsLists:o}){if(!t.demo){let n=_.read_only?"This server only reads.":"An administrator can add one.";return e&&a`<section class="first">
        <h2>Nothing to show yet</h2>
        <p class="lead">Plans and stores appear here as soon as you can view one. ${n}</p>
      </section>`}return a`<section class=${e?"first":""} aria-label="Ways to begin">
    <h2>${e?"See your plan as a live graph":"Add another"}</h2>
    <p class="lead">
      ${e&&"None has been found here yet. "}Plans from ${su} appear by themselves.
    </p>
    <div class="ways">
      ${t.plan&&a`<${lu} />`}
      <${xa} way="demo" title="Look around first" action="Open the demo">
        Watch simulated agents work through a sample plan.
      <//>
      ${t.store_in&&a`<${xa} way="store" title="Begin with no tasks" action="Start a store">
          Makes a task folder in <b>${t.store_in}</b>, for you and your agents to fill.
        <//>`}
    </div>
    <div class="advice">
      <${Ta} title="See another project" command=${`${_.command} serve --port 0`}>
        Run this in its folder. It opens beside this page.
      <//>
      ${o&&a`<${Ta}
          title="See Claude Code’s tasks"
          command="CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude"
        >
          It keeps a list only when started like this. The list then appears here.
        <//>`}
    </div>
  </section>`}var cu=5;function uu({item:t,source:e,refresh:o}){let{task:n}=t,s=`${V(e.name)}/tasks/${encodeURIComponent(n.id)}?side=attention`,r=n.request?a`<${ko}
        task=${n}
        full=${n}
        store=${e.name}
        open=${{href:s}}
        mayDecide=${e.can_edit}
        decided=${o}
      />`:a`<p class="plain-text">${N($o(n)??"")}</p>`;return a`<${ho} task=${n} item=${t} where=${e.title} open=${{href:s}}
    >${r}<//
  >`}function Ea({inbox:{items:t,stores:e},refresh:o}){let n=new Map(t.map(p=>[`${p.store}/${p.item.task.id}`,p])),{order:s,container:r}=bo([...n.keys()]);if(!e.length)return null;let i=e.reduce((p,d)=>p+d.total,0),l=s.slice(0,cu).flatMap(p=>n.get(p)??[]),c=l.map(({store:p,item:d})=>{let[m,f]=[`${p}/${d.task.id}`,e.find(({name:$})=>$===p)];return a`<${uu} key=${m} item=${d} source=${f} refresh=${o} />`}),u=e.map(({name:p,title:d,total:m})=>{let f=m-l.filter(({store:g})=>g===p).length,$=`${V(p)}?side=attention`;return f>0&&a`<a class="button" href=${$}
        ><span class="clip">${k(f)} more in ${d}</span></a
      >`});return a`<section class="home-inbox" aria-label="Needs attention">
    <h2>Needs attention <span class="faint">${k(i)}</span></h2>
    <ul class="short-list inbox" ...${r}>
      ${c}
    </ul>
    ${i>l.length&&a`<div class="row wrap">${u}</div>`}
  </section>`}var du=2e3,En=4,Co=48,pu={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},Ma=J(_.home),La=new URLSearchParams,[mu,Aa]=[0,0];async function An(){let t=++mu;try{let e=await es(`/home?${La}`);t>Aa&&([Aa,Ma.value]=[t,e]),bt.value="live"}catch(e){if(!(e instanceof z))throw e;bt.value=e.details.status===401?"signed-out":"lost"}}var Ia=(t,e)=>()=>(La.set(t.id,String(e)),An());function fu({names:t,busy:e}){let o=e?"An unnamed agent is working":"Nobody is working";if(!t.length)return a`<span class="faint">${o}</span>`;let n=t.length-En;return a`<span class="avatars"
      >${t.slice(0,En).map(s=>a`<${Os} name=${s} />`)}</span
    >
    <span class="clip"
      >${t.slice(0,En).join(", ")}${n>0&&` and ${n} more`}</span
    >`}function $u({counts:t,look:e}){let[o,n]=[Ht(t,e),Yn(e)];if(!o)return null;let s=n?Ht(t,n):0;return a`<span class="row" data-count=${e}>
    <${P} look=${e} /><b>${k(o)}</b>${re(e,o)}
    ${n&&s>0&&` (${k(s)} ${re(n,s)})`}
  </span>`}var hu=({store:{name:t,title:e,unreadable:o}})=>a`<li>
    <a class="store" href=${V(t)}>
      <div class="row">
        <h3 class="clip">${e}</h3>
        <span class="spacer"></span>
        <${P} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function bu({store:t,tagged:e}){if(t.unreadable)return a`<${hu} store=${t} />`;let{name:o,title:n,layout:s,counts:r,working:i,updated_at:l,problems:c,plan:u}=t,p=!u&&e&&pu[s];return a`<li>
    <a class="store" href=${V(o)}>
      <div class="row">
        <h3 class="clip" title=${n}>${n}</h3>
        ${p&&a`<span class="tag">${p}</span>`}
        <span class="spacer"></span>
        <span class="faint">${w(Re(r),"task")}</span>
      </div>
      <${Rs} counts=${r} />
      <div class="store-counts">
        ${Gn.map(d=>a`<${$u} counts=${r} look=${d} />`)}
        ${c>0&&a`<span class="row"><${P} look="invalid" /><b>${w(c,"problem")}</b></span>`}
      </div>
      <div class="row">
        ${u?a`<span class="clip faint" title=${u.file}>${`${u.archived?"Archived ":""}${u.tool} plan`}</span>`:a`<${fu} names=${i} busy=${se(r)>0} />`}
        <span class="spacer"></span>
        ${l?a`<${B} time=${l} />`:null}
      </div>
    </a>
  </li>`}function Da({section:t}){let{kind:e,stores:o,total:n}=t,s=n-o.length,r=s>Co?`${Co} of ${k(s)}`:s;return a`<ul class="stores">
      ${o.map(i=>a`<${bu} key=${i.name} store=${i} tagged=${e!=="lists"} />`)}
    </ul>
    ${s>0&&a`<button class="button unfold quiet" onClick=${Ia(t,o.length+Co)}>Show ${r} more</button>`}`}function gu({section:t}){let e=t.stores.length>0;return a`<section class="finished" aria-label=${`Finished in ${t.title}`}>
    <button
      class="button unfold quiet"
      aria-expanded=${e}
      onClick=${Ia(t,e?0:Co)}
    >
      <${x} name=${e?"down":"right"} />${k(t.total)} finished or archived
    </button>
    ${e&&a`<${Da} section=${t} />`}
  </section>`}function wu({section:t}){return t.kind==="finished"?a`<${gu} section=${t} />`:a`<section aria-label=${t.title}>
    <h2>${t.title}</h2>
    ${t.total?a`<${Da} section=${t} />`:a`<p class="faint">No plan here has work left.</p>`}
  </section>`}function vu(){ft(du,An);let{sections:t,offers:e,watches_lists:o,inbox:n}=Ma.value,s=o&&!t.some(({kind:r})=>r==="lists");return a`<main class="home" ...${Ca(e)}>
    <div>
      <${Ea} key="inbox" inbox=${n} refresh=${An} />
      ${t.map(r=>a`<${wu} key=${r.id} section=${r} />`)}
      <${Ra} key="begin" offers=${e} first=${!t.length} awaitsLists=${s} />
    </div>
  </main>`}function ku({entry:{position:t,time:e,actor:o,verb:n,detail:s,id:r,subject:i,count:l,undone:c}}){let u=({currentTarget:p})=>C(p,()=>Ue(d=>U(`Undid a change to ${h(r)}`,"undo",{position:t,take_from:d})));return a`<li class="activity-entry" data-position=${t}>
    <${Z} name=${o} /><span class="verb">${n}</span>
    <${F} id=${r} subject=${i} />
    <span class="faint clip detail"
      >${[l>1&&`and ${w(l-1,"more task")}`,Gt(s)].filter(Boolean).join(" \xB7 ")}</span
    >
    ${c&&a`<span class="tag">undone</span>`}
    ${S.value&&!c&&a`<button class="button quiet square reveal" aria-label="Undo this change" title="Undo this change" onClick=${u}><${x} name="undo" /></button>`}
    <a
      class="button quiet square reveal"
      aria-label="Replay from here"
      title="Replay from here"
      ...${dt({view:null,at:String(t)})}
      ><${x} name="history"
    /></a>
    <${B} time=${e} />
  </li>`}function Na({history:{entries:t,more:e,loading:o,error:n,loadEarlier:s},passes:r}){let i=t.filter(c=>c.steps_cut||[c,...c.steps].some(({id:u})=>r(u))).reverse(),l=c=>a`<${ku} key=${c.position} entry=${c} />`;return a`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${e&&a`<button class="button quiet" onClick=${s}>Load earlier history</button>`}
      <button class="button" onClick=${Ze}><${x} name="history" />Replay</button>
    </div>
    ${i.length?a`<div class="activity"><${W} first=${60} items=${i} each=${l} /></div>`:a`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var Mn="No owner";function yu(t,e){let o=new Map(Array.from(e,([s,{owner:r}])=>[s,r])),n=t.flatMap(({time:s,steps:r})=>r.map(i=>({...i,time:s})));for(let s of n.toReversed())s.owner??=o.get(s.id)||Mn,s.former_owner!==void 0&&o.set(s.id,s.former_owner);return n}function Su(t,e){let o=[],n=new Map;for(let{id:s,subject:r,status:i,owner:l,created:c,time:u}of yu(t,e)){let p=n.get(s);if(p&&!i&&p.owner===Mn&&(p.owner=l),!i&&(!p||p.owner===l))continue;p&&Object.assign(p,{end:u,outcome:i??"pending"}),n.delete(s);let d={id:s,subject:r,owner:l,start:u};!i||i==="in_progress"?(n.set(s,{...d,end:1/0,outcome:"in_progress"}),o.push(n.get(s))):!p&&!c&&["completed","failed","aborted"].includes(i)&&o.push({...d,start:Math.min(u,e.get(s)?.started_at??u),end:u,outcome:i})}return o}function xu({id:t,subject:e,owner:o,status:n,started_at:s,completed_at:r,updated_at:i}){let l=n==="in_progress",c=l?1/0:r??i,u=s??(l?i:o&&n==="completed"?c:0);return u&&c?[{id:t,subject:e,owner:o??Mn,start:u,end:c,outcome:n}]:[]}function Pa(t,e){let o=Su(t,e),n=new Set(o.map(({id:r})=>r));return[...[...e.values()].flatMap(r=>n.has(r.id)?[]:xu(r)),...o].sort((r,i)=>r.start-i.start)}function qa(t,e){let o=new Map;for(let s of t){let r=o.get(s.owner)??[],i=r.find(l=>l[l.length-1].end<=s.start);i||r.length===8?(i??r[7]).push(s):r.push([s]),o.set(s.owner,r)}let n=new Set(t.filter(({end:s})=>s>e-36e5).map(({owner:s})=>s));return[...o].sort(([s],[r])=>+n.has(r)-+n.has(s)||s.localeCompare(r,[],{numeric:!0}))}var In={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},Ln=1500,Fa=1e4,ja=110,Wa=Ie("range"),ne=(t,{start:e,end:o})=>100*(Math.min(Math.max(t,e),o)-e)/(o-e);function Ua(t){let e=Wa.value??"";if(Object.hasOwn(In,e))return{start:t-In[e],end:t};let[o,n]=e.split("-").map(Number);return 0<o&&o<n&&n<2*t?{start:o,end:n}:void 0}function Tu({start:t,end:e}){let[o,n]=b(null),s=({clientX:u,currentTarget:p})=>{let{left:d,width:m}=p.getBoundingClientRect();return Math.round(t+(e-t)*Math.min(1,Math.max(0,(u-d)/m)))},[r,i]=o?.toSorted((u,p)=>u-p)??[],l={onPointerDown(u){u.currentTarget.setPointerCapture(u.pointerId),n([s(u),s(u)])},onPointerMove:u=>{o&&n([o[0],s(u)])},onLostPointerCapture(){i-r>Math.max(1e3,(e-t)/200)&&G({range:`${r}-${i}`}),n(null)}},c=o&&{left:`${ne(r,{start:t,end:e})}%`,right:`${100-ne(i,{start:t,end:e})}%`};return{handlers:l,place:c}}function _u(t,e){let o=Ua(e);if(o)return o;let n=Math.min(e,Math.max(...t.map(r=>r.end))),s=Math.max(n-t[0].start,Fa)/100;return{start:Math.min(t[0].start,n-Fa)-s,end:n+s}}function Cu({span:t,period:e,now:o,width:n}){let{id:s,subject:r,start:i,end:l}=t,c=l===1/0&&Le().get(s)?.stale?"stale":t.outcome,[u,p]=[ne(i,e),ne(Math.min(l,o),e)],d=c in et?c:"abandoned",m=c in et?et[d].word:c==="pending"?"Released":"Removed",f=`${h(s)} ${pt(r)}
${m}, ${mt(Math.max(0,Math.min(l,o)-i))}, from ${nt(i)}`,$=(p-u)*n/100;return a`<a
    class="bar"
    data-id=${s}
    data-look=${d}
    aria-current=${E.value.includes(s)}
    aria-label=${f}
    title=${f}
    tabindex=${l>o?0:-1}
    style=${{left:`${u}%`,width:`${p-u}%`}}
    ...${dt({},[s])}
  >
    ${$>28&&a`<${P} look=${d} />`}${$>60&&a`<span class="clip" dir="auto">${N(r)}</span>`}
  </a>`}function Ou({spans:t,now:e}){let{ref:o,width:n}=Vt(),s=_u(t,e),r=Tu(s),{step:i,times:l}=ao(s.start,s.end,n/ja),c=l.filter(d=>(100-ne(d,s))*n/100>ja/2),u=d=>({left:`${ne(d,s)}%`}),p=d=>a`<${Cu}
      key=${`${d.id} ${d.start}`}
      span=${d}
      period=${s}
      now=${e}
      width=${n}
    />`;return a`<div class="lanes" tabindex="0" role="group" aria-label="Lanes" data-keyboard>
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div class="track" title="Drag to zoom in" ref=${o} ...${r.handlers}>
        ${r.place&&a`<div class="brush" style=${r.place}></div>`}
        ${c.map(d=>a`<span style=${u(d)}>${Wt(d,i)}</span>`)}
      </div>
    </div>
    ${qa(t,e).map(([d,m])=>a`<div class="lane" key=${d} role="group" aria-label=${d}>
          <${Z} name=${d} />
          <div class="track">
            ${c.map(f=>a`<i style=${u(f)}></i>`)}${m.map(f=>a`<div class="bars">${f.map(p)}</div>`)}
          </div>
        </div>`)}
  </div>`}var Ru=()=>a`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(In),null].map(t=>a`<button
          class="button quiet"
          aria-pressed=${Wa.value===t}
          onClick=${()=>G({range:t})}
        >
          ${t??"All"}
        </button>`)}
  </div>`;function Ba(t){let e=Le().get(t);return!D.value||!!(e&&D.value(e))}function Eu(){let t=Xe(),[,e]=b(0);ft(1e3,()=>e(i=>i+1));let o=Date.now(),n=j(()=>Pa(t.entries,Le()),[t.entries]),s=Ua(o)??{start:0,end:1/0},r=n.filter(({id:i,start:l,end:c})=>c>=s.start&&l<=s.end&&Ba(i));return a`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${r.length>Ln&&a`<span class="faint">The latest ${k(Ln)} of ${k(r.length)}</span>`}
        <span class="spacer"></span><${Ru} />
      </div>
      ${r.length?a`<${Ou} spans=${r.slice(-Ln)} now=${o} />`:a`<p class="nothing">
              ${t.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${Na} history=${t} passes=${Ba} />
  </div>`}Tr();kr();Ps();wr();sr();document.documentElement.dataset.ready="";export{dc as Attention,Zl as AwayBanner,Pl as Board,vu as Home,Cl as Insights,Yc as Panel,Ei as Replay,nu as Runners,Kl as Table,Eu as Timeline,wt as rewire,Fi as runCommand,Vi as saveGraph};
