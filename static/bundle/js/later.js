/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as ce,$a as zt,A as ot,Aa as D,Ab as qe,B as Hn,Ba as rs,Bb as xs,C as Ht,Ca as Ie,Cb as Do,D as Oe,Da as De,Db as Ts,E as se,Ea as as,Eb as je,F as Kn,Fa as x,Fb as _s,G as Gn,Ga as P,Gb as Pt,H as re,Ha as is,Hb as No,I as ht,Ia as ls,Ib as fe,J as Re,Ja as cs,K as Tt,Ka as us,Kb as B,L as Yn,La as k,Lb as Cs,M as Ee,Ma as v,Mb as Z,N as Vn,Na as gt,Nb as Rt,O as zn,Oa as mt,Ob as q,P as Co,Pa as ds,Pb as U,Qa as nt,Qb as rt,R as Jn,Ra as h,Rb as Et,S as bt,Sa as Gt,Sb as Q,Ta as me,Tb as Os,U as Xn,Ua as Yt,Ub as Rs,V as ae,Va as pt,Vb as Es,W as Dt,Wa as ft,X as ie,Xa as O,Y as le,Ya as Vt,Z as Zn,Za as ps,_a as Nt,aa as ut,ab as ms,b as g,ba as ue,bb as fs,c as ct,ca as Ae,cb as Ne,d as St,da as S,db as $s,e as z,ea as H,eb as hs,f as j,fa as Me,fb as bs,g as Nn,ga as _t,gb as Eo,h as Pn,ha as Qn,hb as gs,i as J,ia as Oo,ib as Ao,ja as ts,jb as ws,k as Fn,ka as Ro,lb as Ct,m as _,ma as es,mb as vs,n as qn,na as Le,nb as X,o as Y,oa as Kt,ob as Pe,p as V,pa as E,pb as Ot,q as xt,qa as de,qb as Fe,r as jn,ra as pe,rb as C,s as F,sa as K,sb as $t,t as a,ta as L,tb as ks,u as N,ua as os,ub as Jt,v as et,va as dt,vb as Mo,w as Ce,wa as ns,wb as ys,x as Bn,xa as ss,xb as Ss,y as Un,yb as Lo,z as Wn,zb as Io}from"./chunk.js";var Po=100,Ha=150;async function Ka(t){let e=t.trim(),o=e&&await F("list_tasks",{search:e,limit:Po});return{text:t,ids:(o.tasks??[]).map(({id:n})=>n)}}var Fo=({keys:t})=>a`<span class="keys">${t.split(" ").map(e=>a`<kbd>${e}</kbd>`)}</span>`,Ga=({choice:{label:t,hint:e,key:o,look:n,checked:s}})=>a`${s!==void 0&&a`<span class="tick" data-checked=${s}><${x} name="check" /></span>`}
    ${n&&a`<${P} look=${n} />`}<span class="clip" dir="auto"
      >${N(t)}</span
    ><span class="spacer"></span>
    ${e&&a`<span class="faint">${e}</span>`}${o&&a`<${Fo} keys=${o} />`}`;function Ya({title:t,choices:e,placeholder:o,searches:n,close:s}){let[r,i]=g(""),[l,c]=g(0),u=z(null),{data:p}=O(()=>Ka(n?r:""),[r],Ha),d=e(r,p?.text===r?p.ids:[]).slice(0,Po),m=Math.min(l,d.length-1);St(()=>{u.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[m,r]);let f=T=>T.checked===void 0?s(T):T.run(),$=T=>{let I={ArrowDown:1,ArrowUp:-1}[T.key];if(I)c((m+I+d.length)%d.length||0);else if(T.key==="Enter"&&d[m]&&!T.isComposing)f(d[m]);else return;T.preventDefault()},b=({currentTarget:T})=>{i(T.value),c(0)},w={autofocus:!0,"aria-activedescendant":d.length?`choice-${m}`:null};return a`<div class="picker" onKeyDown=${$}>
    ${o&&a`<input
        role="combobox"
        aria-label=${t}
        aria-expanded=${d.length>0}
        aria-controls="choices"
        autocomplete="off"
        placeholder=${o}
        onInput=${b}
        ...${w}
      />`}
    <div
      id="choices"
      role="listbox"
      aria-label=${t}
      tabindex="0"
      hidden=${!d.length}
      ref=${u}
      ...${o?{}:w}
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
              <${Ga} choice=${T} />
            </div>`)}
    </div>
    ${!d.length&&a`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function st(t){await(await Ct(Ya,t))?.run()}function $e(t,e){let o=e.toLowerCase().split(/\s+/);return t.filter(({group:n="",label:s})=>o.every(r=>`${n} ${s}`.toLowerCase().includes(r)))}function qo(t,e,o,n=[]){let[s,r]=[Vn(t),t.trim().replace(/^#/,"")],i=c=>c.id===r?-1:+ht(c),l=[...H().values()].filter(s).sort((c,u)=>i(c)-i(u));return[...new Set([...l,...e.flatMap(c=>H().get(c)??[])])].filter(c=>!n.includes(c.id)).slice(0,Po).map(c=>({label:c.subject,hint:h(c.id),look:ot(c),run:()=>o(c)}))}var he=({title:t,anchor:e,except:o},n)=>st({title:t,anchor:e,placeholder:`${t}\u2026`,searches:!0,choices:(s,r)=>qo(s,r,n,o)});var Va=100,za=["update_task","run_batch"],Ft=[],jo=t=>Ft=Ft.filter(e=>e!==t);async function W(t,e,o,{source:n,store:s,final:r,remarks:i}={}){let l={summary:t,store:s,final:r,reply:Pt(e,o,{source:n,store:s})};if(Ft.at(-1)?.reply===l.reply)return(await l.reply).result;Ft=[...Ft.slice(1-Va),l];let{result:c,position:u}=await l.reply.catch(f=>{throw jo(l),f});u||jo(l);let p=!u&&za.includes(e),d=new Set([`${t}.`,...i?.(c)??[]].filter(Boolean)),m={label:"Undo",run:()=>C(null,()=>Ms(l))};return X(p?"Nothing changed: it was already so.":[...d].join(" "),u&&!r?m:null),c}var Xt=({notice:t})=>[t],Be=(t,e,o)=>W(`Added a note to ${h(t)}`,"update_task",{task_id:t,note:e},{source:o,remarks:Xt}),wt=(t,e,o)=>W(`${h(t)} ${o?"now waits":"no longer waits"} for ${h(e)}`,"update_task",{task_id:t,[o?"add_blocked_by":"remove_blocked_by"]:[e]});async function Ue(t,e){try{await t(e)}catch(o){if(!(o instanceof V&&o.details.owners))throw o;Ot(o.message,void 0,{label:"Undo anyway",run:()=>C(null,()=>Ue(t,o.details.owners))})}}async function As(){let t=Ft.at(-1);t?await Ms(t):X("Nothing to undo here. The timeline can undo earlier changes.")}async function Ms(t){jo(t);let e=(await t.reply.catch(()=>null))?.position;if(e){if(t.final)return X(`That cannot be undone: ${t.summary}.`);await Ue(async o=>{await Pt("undo",{position:e,take_from:o},{store:t.store}).catch(n=>{throw n.code==="unreachable"&&Ft.push(t),n}),X(`Undone: ${t.summary}.`)})}}var Ls=10,tt={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task"},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",args:{claim_first:!0}},release:{label:"Release",done:"Released",key:"U",operation:"release_task"},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"}},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task"},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0}},approve:{label:"Approve",done:"Approved",operation:"approve_work",decides:!0},send_back:{label:"Send back",done:"Sent back",operation:"request_changes",decides:!0,asks:{field:"text",hint:"What should the agent change?",required:!0}},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"}},resume:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""}},hold:{label:"Hold",done:"Held",key:"H",operation:"hold_task",asks:{field:"reason",hint:"Why must it wait?",required:!0},passesOnNotices:!0},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task"}},We=t=>t.length===1?h(t[0]):v(t.length,"task"),Ja=(t,{tasks:e,started:o})=>[...t.passesOnNotices?e.flatMap(Xt):[],o[0]&&`Already started from it: ${o.map(({id:n})=>h(n)).join(", ")}.`];async function Bo(t,e,o){let[n,s]=[Fe(e),t.map(({id:w})=>w)],i=t.some(({action:w})=>w!==t[0].action)?{label:"Move",done:"Moved",operation:"run_batch"}:t[0].action,{label:l,done:c,asks:u}=i,p=`${l} ${We(s)}`,d=$t(`answer/${p}`);if(Pe(),(u||s.length>=Ls)&&!await vs({title:p,verb:l,answer:d,...u}))return;let f=u&&d.value.trim(),$=t.map(({action:{operation:w,args:T,versions:I},id:A})=>({operation:w,task_id:A,arguments:{...T,version:I?.[A],...f&&{[u.field]:f}}}));async function b(w){s.length>=Ls&&X(`${p}\u2026`);let T=y=>Ja(i,y);try{await W(`${c} ${We(s)}`,"run_batch",{steps:$,take_from:w},{remarks:T})}catch(y){if(!(y instanceof V))throw y;let{owners:G}=y.details,it=G&&{label:`${l} anyway`,run:()=>b(G)};return Ot(`${y.message}${s[1]?" No task was changed.":""}`,n,it)}d.value="";let I=new Set(i===tt.delete?s:[]),A=E.peek().filter(y=>!I.has(y));I.size&&L(A,!0)}await b(o)}var qt=(t,e,o,n)=>Bo(e.map(s=>({action:t,id:s})),o,n),He=t=>Object.entries(tt).map(([e,o])=>{let n=t.filter(r=>Ee(r,e,_.user)),s=()=>Object.fromEntries(n.map(({id:r,version:i})=>[r,i]));return{action:o.decides?{...o,versions:s()}:o,ids:n.map(({id:r})=>r)}}).filter(({ids:e})=>e.length),Is=t=>({label:"Set priority",done:"Set the priority of",operation:"update_task",args:{priority:t}});var Xa="Someone else changed this task while you were editing. Choose which text to keep.",Ds=t=>F("get_task",{task_id:t}).catch(Ts);async function Za(t,e){let o=await Ds(t),n=Lo(o);if(Do(n,e).length)return!1;let s=Io(qe(n,e),xs(n,e)),r={task_id:t,version:o.version,...s};return Object.keys(s).length&&await W(`Saved ${h(t)}`,"update_task",r,{remarks:Xt}),!0}async function Qa(t,e){let o={source:e,remarks:Xt};return L([(await W("Created a task","create_task",Io(t),o)).id]),!0}var ti={priority:t=>Tt[+t]??`P${t}`,not_before:t=>nt(new Date(t).getTime()),parent:t=>`${h(t)} ${pt(H().get(t)?.subject??"")}`},ei=({field:t,theirs:e,keep:o,take:n})=>a`<div class="clash" data-look="held" data-field=${t}>
    <div class="row">
      <b>Their ${Mo[t].toLowerCase()}</b><span class="spacer"></span>
      <button type="button" class="button" onClick=${o}>Keep mine</button>
      <button type="button" class="button" onClick=${n}>Use theirs</button>
    </div>
    <p class="plain-text">${e?ti[t]?.(e)??e:"(empty)"}</p>
  </div>`;function oi({label:t,ids:e,most:o=1/0,except:n=[],set:s}){let r=({currentTarget:i})=>he({title:t,anchor:i,except:[...e,...n]},({id:l})=>s([...e,l]));return a`<div class="field" role="group" aria-label=${t}>
    ${t}
    <div class="row wrap">
      ${e.map(i=>a`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${h(i)}`}
            onClick=${()=>s(e.filter(l=>l!==i))}
          >
            <span class="id">${h(i)}</span
            ><span class="clip" dir="auto">${H().get(i)?.subject}</span
            ><${x} name="close" />
          </button>`)}
      ${e.length<o&&a`<button type="button" class="button" onClick=${r}><${x} name="plus" />Choose</button>`}
    </div>
  </div>`}function ni({title:t,task:e,name:o,close:n}){let{id:s}=e,r=$t(o),[i]=g(!!r.value),[l,c]=g([]),[u,p]=g(!1),{data:d}=O(async()=>s?Ds(s):e,[_t(s??""),l]),m=()=>JSON.parse(r.value||"{}"),f=Lo(d??e),$=qe(f,m()),b=d&&!u?Do(f,m()):[],w=(M,R,yt=m()[M]?.from??f[M])=>{let It=JSON.stringify({...m(),[M]:R===yt?void 0:{from:yt,to:R}});r.value=It==="{}"?"":It},T=()=>{r.value="",n()};async function I(M){if(M.preventDefault(),!(u||b.length)){p(!0);try{await(s?Za(s,m()):Qa(qe(f,m()),o))?T():c([])}catch(R){if(!(R instanceof V))throw R;c([R.message])}finally{p(!1)}}}let A=M=>({name:M,value:$[M],autocomplete:"off",onInput:({currentTarget:R})=>w(M,R.value)}),y=(...M)=>M.filter(R=>b.includes(R)).map(R=>a`<${ei}
            key=${R}
            field=${R}
            theirs=${f[R]}
            keep=${()=>w(R,$[R],f[R])}
            take=${()=>w(R,f[R],f[R])}
          />`),G=(M,R)=>a`<${oi}
      label=${Mo[M]}
      ids=${Ss($[M])}
      set=${yt=>w(M,ys(yt))}
      ...${R}
    />`,it=b.length?Xa:l[0];return a`<form class="form editor" onSubmit=${I} onKeyDown=${jt}>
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
      ${G("parent",{most:1,except:[s]})} ${!s&&G("blocked_by")}
    </div>
    <div>${y("priority","labels","phase","not_before","parent")}</div>
    ${it&&a`<p class="form-error" role="alert">${it}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${T}>
        ${r.value?"Discard":"Cancel"}
      </button>
      <button class="button primary" disabled=${b.length>0}>
        ${s?"Save":"Create task"}
      </button>
    </div>
  </form>`}function jt(t){t.key!=="Enter"||!(t.ctrlKey||t.metaKey)||(t.preventDefault(),t.currentTarget.requestSubmit())}async function Uo(t,e,o){await Ct(ni,{title:t,task:e,name:o});let n={label:"Continue",run:()=>Uo(t,e,o)};$t(o).value&&X("Your draft is kept.",n)}var be=(t={})=>Uo("New task",t,`new/${JSON.stringify(t)}`),Ke=t=>Uo(`Edit ${h(t)}`,{...H().get(t),id:t,description:""},`edit/${t}`);var At=()=>E.value.flatMap(t=>_t(t)??[]);function Ns(){let[t,e]=[D.peek(),new Set];Fn(()=>{let[o,n,s]=[D.value,E.value,At()],r=new Set(s.filter(c=>o?.(c)===!1).map(({id:c})=>c)),i=n.filter(c=>!(r.has(c)&&e.has(c))),l=n.length>1||o!==t;[t,e]=[o,new Set(n.filter(c=>!r.has(c)))],l&&i.length<n.length&&Pn(()=>L(i,!0))})}var Wo=(t,e)=>he({title:"Wait for",anchor:e,except:[t.id,...t.blocked_by]},({id:o})=>C(e,()=>wt(t.id,o,!0))),Ho=(t,e)=>he({title:"Block",anchor:e,except:[t.id,...t.blocks]},({id:o})=>C(e,()=>wt(o,t.id,!0))),si=(t,e)=>st({title:"Priority",anchor:e,choices:()=>Tt.map((o,n)=>({label:o,hint:`P${n}`,run:()=>qt(Is(n),t,e)}))}),Ps=[{id:"edit",label:"Edit",key:"E",run:({id:t})=>Ke(t)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:Wo},{id:"block",label:"Block another task\u2026",key:"B",run:Ho},{id:"subtask",label:"Add a subtask",run:({id:t})=>be({parent:t})},{id:"follow-up",label:"Add a follow-up task",run:({id:t})=>be({blocked_by:[t]})}],Fs={id:"priority",label:"Set priority\u2026",key:"P"},Ge=[...Ps,Fs,...Object.values(tt)],ri=t=>Ps.map(e=>({...e,run:o=>e.run(t,o)})),ai={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>X("Copied the link."))};function ge(){let t=At(),e=S.value?t.filter(({gone:r,state:i})=>!r&&i!=="invalid"):[],o=e.map(({id:r})=>r),n={...Fs,run:r=>si(o,r)},s=He(e).map(({action:r,ids:i})=>({id:r.label,label:r.label,key:r.key,run:l=>qt(r,i,l)}));return[...t.length===1?e.flatMap(ri):[],...o.length?[n]:[],...s,...t.length?[ai]:[]].filter(r=>r.when?.()??!0)}var qs=()=>globalThis.Notification?.permission==="granted",Zt=()=>!!fe.value&&qs();async function Ye(){if(Zt())return void(fe.value=null);fe.value=null,await globalThis.Notification?.requestPermission(),qs()?fe.value="on":X("This browser does not allow notifications here. Change that in its site settings.")}var Ko=t=>t&&(Re(t)||t.state==="invalid")&&ot(t);function ii(t){if(!t||!Zt()||ut.peek()||document.hasFocus())return;let e=t.flatMap(({before:r,after:i})=>i&&Ko(i)&&Ko(i)!==Ko(r)?[i]:[]),o=e.find(({stuck:r})=>!r)??e[0];if(!o)return;let n=e.length>1?`, and ${e.length-1} more`:"",s=new Notification(`${et[ot(o)].word}: ${pt(o.subject)}`,{body:`${h(o.id)} in ${ae.peek()?.title}${n}`,tag:`${ae.peek()?.name}/${o.id}`});s.onclick=()=>{focus(),L([o.id])}}Qn(ii);var li=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],js=()=>_.store&&!ut.value;async function ci(t,e){let o=await F("export_tasks",{format:t,task_ids:e}),n=o.file_name.replace(/^[^.]*/,()=>_.store);Go(new Blob([o.content],{type:o.media_type}),n);let s=[...(o.unreadable??[]).slice(0,1),...o.omitted];X([`Exported ${v(o.tasks,"task")}.`,...s].join(" "))}function Bs(t){let e=D.value,o=e&&[...H().values()].filter(e).map(({id:r})=>r),n=o?`Export ${v(o.length,"filtered task")} as`:"Export all tasks as",s=li.map(([r,i,l])=>({label:i,hint:l,group:n,run:()=>C(t,()=>ci(r,o))}));return st({title:"Export",anchor:t,choices:()=>s})}function Go(t,e){let o=URL.createObjectURL(t);Object.assign(document.createElement("a"),{href:o,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}var Ve="new",Us="keep",Hs="drop",we="match:",Ws={implied:["As its tool works","Tasks also wait for the steps before them."],stated:["Only as stated","A task waits only where the text says so."],heading:["By heading","Each section waits for the one above it."],line:["By line","Each task waits for the one above it."]},Yo=t=>t===Ve?{anew:!0}:t?{same_as:t}:{};function Ks(t){let e=Object.entries(t),o=e.filter(([,n])=>n.startsWith(we));return{match:Object.fromEntries(o.map(([n,s])=>[n,s.slice(we.length)])),drop:e.filter(([,n])=>n===Hs).map(([n])=>n)}}function Gs({plans:t,chosen:e,choose:o}){let n=(s,r,i)=>a`<label>
      <input type="radio" name="plan" checked=${e===s} onChange=${()=>o(s)} />
      <span>${r} <span class="faint">${i}</span></span>
    </label>`;return a`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${t.map(({id:s,name:r,place:i,present:l,time:c})=>{let u=c?`, imported ${ds(c,Date.now())}`:"";return n(s,`A later version of ${i??r}`,v(l,"task")+u)})}
    ${n(Ve,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}var Ys=({columns:t,chosen:e,choose:o})=>a`<fieldset class="exchange-question">
    <legend>Which column holds the subjects?</legend>
    <${zs}
      name="column"
      options=${t.map(n=>[n,n])}
      chosen=${e}
      choose=${o}
    />
  </fieldset>`,Vs=({orders:t,chosen:e="implied",choose:o})=>a`<fieldset class="exchange-question">
    <legend>Order</legend>
    <${zs}
      name="order"
      options=${t.map(n=>[n,Ws[n][0]])}
      chosen=${e}
      choose=${o}
    />
    <p class="faint">${Ws[e][1]}</p>
  </fieldset>`,zs=({name:t,options:e,chosen:o,choose:n})=>a`<div class="exchange-options">
    ${e.map(([s,r])=>a`<label
          ><input
            type="radio"
            name=${t}
            checked=${o===s}
            onChange=${()=>n(s)}
          />${r}</label
        >`)}
  </div>`;function Js({left:t,rows:e,fates:o,decide:n}){let s=new Set(Object.values(o)),r=({task_id:l,subject:c,suggestion:u})=>{let p=e.filter(({row:m})=>o[l]===we+m||!s.has(we+m));p.sort((m,f)=>+(f.row===u)-+(m.row===u));let d=({currentTarget:m})=>n({...o,[l]:m.value});return a`<li key=${l}>
      <label class="field">
        <span><span class="id">${h(l)}</span> <bdi>${c}</bdi></span>
        <select value=${o[l]??Us} onChange=${d}>
          <option value=${Us}>Keep it</option>
          <option value=${Hs}>Drop it</option>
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
    <${U} items=${i} each=${r} first=${4} />
  </fieldset>`}var ui={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},Xs=2;function Vo({name:t,tally:{total:e,...o}}){let n=Object.entries(o).filter(([,s])=>s).map(([s,r])=>`${k(r)} ${s==="conflicts"?"in conflict":s}`);return a`<div>
    <dt>${t}</dt>
    <dd>
      <b>${k(e)}</b
      ><span class="faint"
        >${n.map((s,r)=>a`<span>${r<n.length-1?`${s},`:s}</span>${" "}`)}</span
      >
    </dd>
  </div>`}function di({outcome:t,title:e,remarks:o}){let n=o.filter(r=>r.outcome===t),s=({row:r,line:i,reason:l})=>a`<li><b>${r}</b>${`${i?` (line ${i})`:""}: ${l}`}</li>`;return n.length?a`<details open=${t==="conflict"}>
    <summary>${`${e}: ${k(n.length)}`}</summary>
    <${U} items=${n} each=${s} />
  </details>`:null}function Zs({kind:t,subjects:e}){let o=e.length-Xs;return e.length?a`<span class="exchange-edge" data-kind=${t} title=${e.join(`
`)}>
    <span>${t==="stated"?"Waits for":"Comes after"}</span>
    ${e.slice(0,Xs).map(n=>a`<q class="clip" dir="auto">${N(n)}</q>`)}
    ${o>0&&a`<span>and ${k(o)} more</span>`}
  </span>`:null}function pi({task:t,subjects:e}){let o=t.implied_blockers??[],n=t.blocked_by.filter(r=>!o.includes(r)),s=r=>r.map(i=>e[i]??h(i));return a`<li class="exchange-task">
    <${Rt} task=${t} /><span class="clip" dir="auto">${N(t.subject)}</span>
    <${Zs} kind="stated" subjects=${s(n)} />
    <${Zs} kind="implied" subjects=${s(o)} />
  </li>`}var mi=({task_id:t,subject:e,changes:o})=>a`<li class="exchange-update">
    <div class="row">
      <span class="id">${h(t)}</span
      ><span class="clip" dir="auto">${N(e)}</span>
    </div>
    <ul>
      ${o.map(n=>a`<li>${n}</li>`)}
    </ul>
  </li>`;function Qs({title:t,total:e,items:o,each:n}){if(!o.length)return null;let s=e>o.length&&a`<span class="faint">, the first ${o.length} of ${k(e)}</span>`;return a`<h3>${t}${s}</h3>
    <${U} items=${o} each=${n} />`}function tr({report:t}){let{rows:e,edges:o,parents:n,remarks:s,preview:r,inherited:i,left_behind:l}=t,{updates:c=[],connected:u=[],subjects:p={}}=t,d=r.filter(({id:f})=>!c.some($=>$.task_id===f)),m=f=>a`<${pi} task=${f} subjects=${p} />`;return a`<dl class="exchange-counts">
      <${Vo} name="Rows" tally=${e} />
      <${Vo} name="Edges" tally=${o} />
      <${Vo} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${i&&a`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&a`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(ui).map(([f,$])=>a`<${di} outcome=${f} title=${$} remarks=${s} />`)}
      <${Qs}
        title="Updated"
        total=${e.updated+u.length}
        items=${c}
        each=${mi}
      />
      <${Qs} title="New" total=${e.added} items=${d} each=${m} />
    </div>`}var fi=16*1024*1024,Qt=t=>new V({code:"invalid_arguments",message:t});async function zo(t){let e="Use `taskweb import` for it.";if(t.size>fi)throw Qt(`${t.name} is over 16 MiB. ${e}`);let o=await t.arrayBuffer().catch(()=>{throw Qt(`${t.name} is a folder, or cannot be read. ${e}`)});try{return{name:t.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw Qt(`${t.name} is not UTF-8 text. Save it as UTF-8.`)}}async function $i(t,e,o){let{column:n,plan:s,order:r,fates:i}=e,l={...await zo(t),subject_column:n||null},c=$=>F("import_tasks",{...l,...$,dry_run:!0}),u=$=>{let b=JSON.stringify([n,$]),w=o.get(b)??c(Yo($));return o.set(b,w),w},[p,d]=await Promise.all([u(""),u(s)]),m={...Yo(s),...Ks(i),order:r||null},f=r||Object.keys(i).length?await c(m):d;return{request:{...l,...m},given:e,first:p,base:d,report:f}}var hi=t=>W(`Imported ${t.name}`,"import_tasks",t);function bi({rows:t,archived:e=0,dropped:o=[]}){let n=t.added+t.updated+e;return o.length?n?`Import ${v(n,"task")}, drop ${k(o.length)}`:`Drop ${v(o.length,"task")}`:n?`Import ${v(n,"task")}`:""}function gi({file:t,title:e,close:o}){let[n,s]=g({column:"",plan:"",order:"",fates:{}}),{column:r,plan:i,order:l,fates:c}=n,u=lt=>s({...n,...lt}),[p]=g(()=>new Map),{data:d,error:m}=O(()=>$i(t,n,p),[n]),f=z(void 0),$=m instanceof V&&"columns"in m.details;$&&(f.current??=m.details.columns);let[b,w]=g(!1),[T,I]=g(""),A=d?.report,y=A?bi(A):"",G=d?.given===n&&!A?.undecided,it=T||($&&!r?"":m?.message),M=lt=>{lt.preventDefault(),!(!d||!G)&&(w(!0),hi(d.request).then(o,({message:Wa})=>{I(Wa),w(!1)}))},R=y?"Nothing has been written yet.":"There is nothing new to import.",yt=$&&!r?"None of its headings is a usual name for a task's subject.":"Reading\u2026",It=d?.first.similar,Ua=d?.first.undecided?"":d?.first.plan??Ve,In=d?.given.plan===i&&d.base.left,Dn=d&&!d.report.undecided&&d.base.orders;return a`<form class="form exchange" onSubmit=${M}>
    <h2 class="clip">${e}</h2>
    ${!it&&a`<p class="faint" role="status">${A?`Read as ${A.format_title}. ${R}`:yt}</p>`}
    ${it&&a`<p class="clash" role="alert" data-look="failed">${it}</p>`}
    <div class="exchange-body">
      ${f.current&&a`<${Ys} columns=${f.current} chosen=${r} choose=${lt=>u({column:lt,plan:"",fates:{}})} />`}
      ${It&&a`<${Gs} plans=${It} chosen=${i||Ua} choose=${lt=>u({plan:lt,fates:{}})} />`}
      ${In&&a`<${Js} left=${In} rows=${d.base.new_rows??[]} fates=${c} decide=${lt=>u({fates:lt})} />`}
      ${Dn&&a`<${Vs} orders=${Dn} chosen=${l||d.base.order} choose=${lt=>u({order:lt})} />`}
      ${A&&!A.undecided&&a`<${tr} report=${A} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${y?"Cancel":"Close"}
      </button>
      ${y&&a`<button class="button primary" disabled=${b||!G}>${b?"Importing\u2026":A?.undecided?"Import":y}</button>`}
    </div>
  </form>`}var er=t=>Ct(gi,{title:`Import ${t.name}`,file:t});function or(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.[0]&&er(t.files[0]),t.click()}function wi(t){if(!_.store)throw Qt("Open a store first, then drop the file on it.");if(!S.value)throw Qt("Tasks cannot be changed here, so nothing can be imported.");if(t.length>1)throw Qt("Drop one file at a time.");t.length&&er(t[0])}function nr(){let{classList:t}=document.documentElement,e=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let s=!document.querySelector("dialog");t.toggle("dropping",o.type==="dragover"&&s&&S.value),o.type==="drop"&&s&&C(null,()=>wi(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,e)}var ze=t=>{let e=_t(t);return!!(e&&ht(e))},vi=t=>gt(t.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function vt(t){if(t.state==="invalid")return t.damage??"Its file cannot be read.";if(t.gone)return"Another program removed this task's file after it was completed.";if(t.stale)return`${t.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(t.state==="failed"||t.state==="aborted")return t.reason??"No reason was given.";if(t.state==="abandoned")return t.reason;if(t.why||t.state!=="blocked")return t.why;let{length:e}=t.waiting_on;return`It waits for ${e>4?v(e,"task"):t.waiting_on.map(o=>h(o)).join(", ")}.`}function sr({task:t,detail:e}){let o=vt(t);if(!o||t.request)return null;let n=e?.task.reason,s=(e?.explanation?.root_causes??[]).filter(({task_id:i})=>i!==t.id),r=({task_id:i,message:l})=>a`<li class="cause">
      ${i&&a`<${q} id=${i} />`}
      <p class="faint">${vi(l)}</p>
    </li>`;return a`<section class="callout" aria-label="Why it waits" data-look=${ot(t)}>
    <p class="plain-text">${o}</p>
    ${n&&n!==t.reason&&a`<details class="whole-reason">
        <summary>Show all of it</summary>
        <pre class="run-log" tabindex="0">${n}</pre>
      </details>`}
    ${s.length>0&&a`<h3>${s.length>1?"Root causes":"Root cause"}</h3>
        <${U} first=${3} items=${s} each=${r} />`}
  </section>`}function Jo({ids:t,remove:e,origin:o}){let n=s=>a`<li key=${s} class="row">
      <${q} id=${s} />${o?.(s)}
      ${e&&S.value&&a`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${h(s)}`}
          title="Remove this edge"
          onClick=${r=>C(r.currentTarget,()=>e(s))}
        >
          <${x} name="close" />
        </button>`}
    </li>`;return a`<${U}
    items=${t.toSorted((s,r)=>+ze(s)-+ze(r))}
    each=${n}
  />`}function rr({task:t,title:e,ids:o,addLabel:n,add:s,remove:r,origin:i,children:l}){let c=S.value&&!t.gone&&t.state!=="invalid";if(!o.length&&!c)return null;let u=c&&a`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${p=>s(t,p.currentTarget)}
    >
      <${x} name="plus" />
    </button>`;return a`<${Q} title=${e} count=${o.length} tool=${u}
    ><${Jo} ids=${o} remove=${r} origin=${i} />${l}<//
  >`}function ar({task:t,detail:e}){let o=new Map(Object.entries(e?.task.source?.edges??{})),n=new Set(t.implied_blockers),s=i=>{let{line:l,rule:c}=o.get(i)??{},u=n.has(i)?"implied":l&&`line ${l}`;return u&&a`<span class="edge-origin faint" title=${c}>${u}</span>`},r=new Set([...o.values()].flatMap(({rule:i})=>i??[]));return a`<${rr}
    task=${t}
    title="Waits for"
    ids=${t.blocked_by}
    addLabel="Wait for another task"
    add=${Wo}
    remove=${i=>wt(t.id,i,!1)}
    origin=${s}
    >${[...r].map(i=>a`<p class="edge-rule faint">Implied: ${i}</p>`)}<//
  >`}var ir=({task:t})=>a`<${rr}
    task=${t}
    title="Blocks"
    ids=${t.blocks}
    addLabel="Block another task"
    add=${Ho}
    remove=${e=>wt(e,t.id,!1)}
  />`;function lr({task:t,detail:e}){let{frees:o=[],downstream:n=[]}=e?.explanation??{},s=n.filter(r=>!ze(r)).length;return ht(t)||!s?null:a`<${Q} title="Finishing it frees" count=${o.length}>
    <${Jo} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${v(s,"task")} in all.
    </p>
  <//>`}function cr({detail:t}){let e=t?.task.children??[],o=a`<span class="faint">${e.filter(ze).length} finished</span>`;return e.length>0&&a`<${Q} title="Subtasks" count=${e.length} tool=${o}><${Jo} ids=${e} /><//>`}var ur=2e3,ki=200,yi=[],Bt=t=>xt(`${Y(_.store??"")}/activity?${new URLSearchParams(t)}`);async function Si(t,e){if(!t)return Bt({limit:e});let o=await Bt({limit:e,since:t.position});if(o.position<t.position||o.begins!==t.begins||o.entries.some(i=>i.is_undo))return Bt({limit:e});if(!o.entries.length)return{...t,position:o.position};let s=[...t.entries,...o.entries],r=t.more||o.more||s.length>e;return{...o,entries:s.slice(-e),more:r}}function Je(){let[t,e]=g(ur),o=bt.value==="live",n=j(()=>({}),[o,t]),s=async()=>n.page=await Si(n.page,t),{data:r,error:i}=O(s,[n,ce.value],ki);return{entries:r?.entries??yi,more:r?.more??!1,loading:!r&&!i,error:i?.message,loadEarlier:()=>e(t+ur)}}var xi=500;async function Ti(t){let e=await Bt({before:t+1,limit:1}),o=Math.min(Math.max(t,e.begins),e.position),n=await F("get_graph",{position:o});return{at:t,graph:n,begins:e.begins,entry:e.entries.at(0)}}function _i({entry:t}){if(!t)return a`<b>Where the history begins</b>`;let{time:e,actor:o,verb:n,id:s,subject:r,count:i}=t,l=i>1?`, and ${i-1} more`:"";return a`<b>${nt(e)}</b>
    <span class="faint">${` ${o} ${n} ${h(s)} ${pt(r)}${l}`}</span>`}function Ci(){let t=Math.max(0,Math.trunc(Number(pe.value))||0),[e,o]=g(!1),n=z(null),{data:s,error:r}=O(()=>Ti(t),[t]),[i,l]=[s?.begins??0,ce.value],c=p=>K({at:String(p)},{replace:!0});ct(()=>{s&&Oo(s.graph)},[s]),ct(()=>(n.current?.focus(),()=>Oo(null)),[]),ct(()=>{if(!e||s?.at!==t)return;if(t>=l)return o(!1);let p=setTimeout(()=>c(Math.max(t,i)+1),xi);return()=>clearTimeout(p)},[e,s]);let u=()=>{!e&&t>=l&&c(i),o(!e)};return a`<section class="replay" aria-label="Replay">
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
        ${r?r.message:s?a`<${_i} entry=${s.entry} />`:"Loading\u2026"}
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
    <button class="button primary" onClick=${()=>K({at:null})}>Back to live</button>
  </section>`}function Xe(){let t=Kt.value==="timeline"||Kt.value==="insights"?{view:null}:{};K(pe.value?{at:null}:{at:String(ce.value),...t})}var Oi=12;function Ri(t){let e=new Map;for(let o of H().values())for(let n of ns[t](o))e.set(n,(e.get(n)??0)+1);return[...e].sort((o,n)=>n[1]-o[1])}function dr(t){let e=ss.map(n=>({facet:n,values:Ri(n)})),o=n=>e.flatMap(({facet:s,values:r})=>r.slice(0,n?1/0:Oi).map(([i,l])=>({group:gt(s),label:as(s,i),hint:k(l),look:s==="state"?i:void 0,checked:rs(s,i),run:()=>Ie(s,i)})));return st({title:"Filter",anchor:t,placeholder:"State, owner, label or phase\u2026",choices:n=>$e(o(n),n)})}var Ei=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function Ze({key:t="",ctrlKey:e,metaKey:o,altKey:n,shiftKey:s}){if(t==="Backspace"&&o)return"Delete";let r=/^[a-z]$/i.test(t);return[...[(e||o)&&"Ctrl",n&&"Alt",s&&r&&"Shift"].filter(Boolean),r?t.toUpperCase():t].join(" ")}var Ai=({groups:t,close:e})=>a`<div class="form shortcuts">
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
  </div>`;function pr(t){let e={Anywhere:t.filter(({when:o})=>!o||o()),...Ae&&{"Selected tasks":Ge},"Board and table":Ei,Graph:gs};return Ct(Ai,{title:"Keyboard shortcuts",groups:e})}var Mt=()=>_.store,fr=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:Di},{id:"create",label:"New task",key:"C",when:()=>S.value,run:()=>be()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>S.value,run:As},...es.map((t,e)=>({id:t,label:`${gt(t)} view`,key:`${e+1}`,when:Mt,run:()=>Mi(t)})),{id:"search",label:"Search",key:"/",when:Mt,run:()=>to(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Mt,run:dr},{id:"clear",label:"Clear the filter",when:()=>D.value,run:De},{id:"attention",label:"Needs attention",key:"A",when:Mt,run:()=>mr("attention")},{id:"runners",label:"Runners",menu:!0,when:()=>Mt()&&!ae.value?.plan,run:()=>mr("runners")},{id:"replay",label:pe.value?"Back to live":"Replay history",menu:!0,when:Mt,run:Xe},{id:"import",label:"Import\u2026",menu:!0,when:()=>S.value,run:or},{id:"export",label:"Export\u2026",menu:!0,when:js,run:Bs},{id:"stores",label:"Switch store\u2026",key:"S",run:Ii},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>pr(fr())},{id:"notify",label:`Turn desktop notifications ${Zt()?"off":"on"}`,menu:!0,when:Mt,run:Ye},...["light","dark",null].map(t=>({id:`theme-${t}`,label:`${gt(t??"system")} theme`,menu:!0,when:()=>No.value!==t,run:()=>No.value=t})),{id:"admin",label:"Open the admin",menu:!0,when:()=>_.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>_.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${_.user}`,menu:!0,run:Li}],Qe=()=>fr().filter(({when:t})=>!t||t()),to=t=>document.querySelector(t)?.focus();function $r(){Kt.value==="graph"?Ao()?.focus():to(".main-view [data-keyboard]")}function Mi(t){K(os(t)),requestAnimationFrame($r)}function mr(t){let e=de.value===t&&!E.value.length;K({side:e?null:t},{ids:[]}),requestAnimationFrame(()=>to(".side"))}async function Li(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":_.csrf_token}}),ks(),location.assign("/login")}var hr=()=>Xn.value.map(({name:t,title:e,project:o,counts:n})=>({label:o?`${o} / ${e}`:e,hint:`${Ht(n,"completed")} / ${Oe(n)-Ht(n,"abandoned")}`,run:()=>location.assign(Y(t))}));function Ii(t){Ro();let e={label:"All stores",run:()=>location.assign("/?all")};return st({title:"Stores",anchor:t,placeholder:"Find a store\u2026",choices:o=>$e([...hr(),e],o)})}var te=(t,{group:e,anchor:o})=>t.map(({label:n,key:s,run:r})=>({label:n,key:s,group:e,run:()=>C(o,()=>r(o))}));function Di(){Ro();let t=[...te(ge(),{group:"Selection"}),...te(Qe().filter(({id:o})=>o!=="palette"),{group:"Page"}),...te(Kt.value==="graph"?Ao()?.commands??[]:[],{group:"Graph"})],e=(o,n)=>[...$e([...t,...hr().map(s=>({...s,group:"Stores"}))],o),...qo(o,n,({id:s})=>L([s])).map(s=>({...s,group:"Tasks"}))];return st({title:"Command palette",placeholder:"Type a command, or find a task\u2026",searches:!!Mt(),choices:(o,n)=>o.trim()?e(o,n):t})}function Ni(t,e){return t!=="menu"?C(e,()=>Qe().find(o=>o.id===t)?.run(e)):st({title:"Menu",anchor:e,choices:()=>te(Qe().filter(({menu:o})=>o),{})})}function Pi(t){if(Pe())return;let e=document.activeElement;if(t&&e.closest(".side"))return to(".side");t?e.blur():E.value.length?L([]):de.value&&K({side:null}),$r()}function Fi(t){let[e,o]=[Ge.find(i=>i.key===t)?.label,At()];if(!e||!o.length||!S.value)return;let[n]=o,s=n.status==="pending"?vt(n)??"":"",r=o[1]?`\u201C${e}\u201D does not apply to this selection of ${o.length} tasks.`:`${je(e,n)} ${s}`;Ot(r,Fe(null))}function qi(t){if(t.defaultPrevented||t.isComposing||document.querySelector("dialog"))return;let e=Ze(t),o=t.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(e==="Escape")return t.preventDefault(),Pi(o);if(o&&e!=="Ctrl K")return;let n=[...Qe(),...ge()].find(s=>s.key===e);if(!t.repeat){if(!n)return Fi(e);t.preventDefault(),C(null,()=>n.run())}}var br=()=>addEventListener("keydown",qi);var gr=".side, .inbox, dialog",ve=[];function ji(){if(ve[0].isConnected||document.activeElement!==document.body)return;let t=[...document.querySelectorAll(".side")];for(let e of[...ve.filter(o=>o.isConnected&&o.closest(gr)),...t])if(e.hasAttribute("tabindex")||(e.tabIndex=-1),e.focus({preventScroll:!0}),document.activeElement===e)return}function wr(){let t=new MutationObserver(ji);addEventListener("focusin",e=>{if(t.disconnect(),ve=e.composedPath().filter(o=>o instanceof HTMLElement),!!ve[0]?.closest(gr))for(let o of ve.slice(1))t.observe(o,{childList:!0})})}var Bi="button, a, label, summary, textarea, [role=option], dialog",Ui=400,eo={control:null,time:0},oo=eo,Xo=({target:t})=>t.closest(Bi);function kr(t){let e=Xo(t);return!e||!t.detail?!1:t.detail>1?e!==eo.control||_s>=eo.time:e===oo.control&&t.timeStamp-oo.time<Ui}function yr(t){t.preventDefault(),t.stopImmediatePropagation()}function Wi(t){kr(t)?yr(t):t.detail===1&&(eo={control:Xo(t),time:t.timeStamp})}function vr(t){let e=Xo(t),o=t.type==="pointerover"&&t.pointerType==="mouse";(!o||e!==oo.control)&&(oo={control:e,time:o?t.timeStamp:-1/0})}function Hi(t){let e=t.target instanceof HTMLTextAreaElement&&!t.ctrlKey&&!t.metaKey;t.key==="Enter"&&t.repeat&&!e&&yr(t)}function Sr(){addEventListener("pointerover",vr,!0),addEventListener("pointermove",vr,!0),addEventListener("mousedown",t=>kr(t)&&t.preventDefault(),!0),addEventListener("click",Wi,!0),addEventListener("keydown",Hi,!0)}var Zo=64,no={scale:2,side:16e3,pixels:48e6};async function Ki(t,e,o,n,s){let r=is(o.bounds,Zo),i=await{svg:Yi,png:Gi}[t](r,o,n,s);Go(i,`${e}.${t}`)}function Tr(t,e,o){e.blocks([o],t.theme.canvas),t.drawBackground(e,o),t.drawCards(e,o);for(let s of t.placeLabels(o))t.drawLabel(e,s);let n={x:o.x+Zo/2,y:o.y+o.height-Zo/3};bs(e,t,hs(t.scene,t.highlighting),n)}function Gi(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=Math.min(no.side/i,no.side/l,Math.sqrt(no.pixels/i/l)),u=Math.min(no.scale,c),p=document.createElement("canvas");Object.assign(p,{width:Math.ceil(i*u),height:Math.ceil(l*u)});let d=p.getContext("2d");d.setTransform(u,0,0,u,-s*u,-r*u);let m=new Eo(e,o,n,Math.min(1,u));return Tr(m,new cs(d,n.font),t),new Promise((f,$)=>p.toBlob(b=>b?f(b):$(new Error("it is too large for a PNG here, so try SVG"))))}function Yi(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=[s,r,i,l].join(" "),u=_r("svg",{viewBox:c,width:i,height:l,"font-family":n.font});return Tr(new Eo(e,o,n,1),Vi(u),t),new Blob([new XMLSerializer().serializeToString(u)],{type:"image/svg+xml"})}function Vi(t){let e=(o,n)=>t.appendChild(_r(o,n));return{box({x:o,y:n,width:s,height:r},i,l,c){e("rect",{x:o,y:n,width:s,height:r,rx:i,...zi(l),...c&&so(c)})},blocks(o,n){for(let s of o)this.box(s,0,n)},routes(o,n,s){for(let r of o){let i={d:xr(r,ls),fill:"none"};n.gaps&&e("path",{...i,...so({stroke:n.gaps,width:n.width})}),e("path",{...i,...so(n)}),s&&e("path",{d:xr(r,us),fill:n.stroke})}},text(o,n,s,{size:r,colour:i,weight:l=500,end:c}){let u={"font-size":r,"font-weight":l,"text-anchor":c?"end":void 0};e("text",{x:n,y:s+r*.35,fill:i,...u}).textContent=Ji(o)},icon({stroke:o,fill:n},s,r,i,l){let c=`translate(${s} ${r}) scale(${i/16})`,u={...so({stroke:l,width:1.5}),"stroke-linecap":"round"};e("path",{d:o,transform:c,fill:"none",...u}),n&&e("path",{d:n,transform:c,fill:l})}}}function _r(t,e){let o=document.createElementNS("http://www.w3.org/2000/svg",t);for(let[n,s]of Object.entries(e))s!==void 0&&o.setAttribute(n,String(s));return o}var zi=t=>({fill:t?.slice(0,7)??"none","fill-opacity":t?.[7]&&(parseInt(t.slice(7),16)/255).toFixed(3)}),so=({stroke:t,width:e,dash:o})=>({stroke:t,"stroke-width":e,"stroke-dasharray":o?.join(" ")});function xr(t,e){let o="",n=s=>(...r)=>{o+=s+r.map(i=>Math.round(i*10)/10).join(" ")};return e(t,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var Ji=t=>t.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var[Xi,tn,en,at]=[1e3,6e4,36e5,864e5],Zi=365*at/12,Qi=[...[1,2,5,10,15,30].flatMap(t=>[t*Xi,t*tn]),...[1,2,3,6,12].map(t=>t*en),...[1,2,7,14,30,90,365].map(t=>t*at)].sort((t,e)=>t-e),Cr=t=>t-new Date(t).getTimezoneOffset()*tn,tl=t=>new Date(new Date(t).toISOString().slice(0,-1)).getTime();function el(t,e){if(e>=30*at){let[s,r]=[Math.round(e/Zi),new Date(t-1)];return[Math.floor((12*(r.getFullYear()-1970)+r.getMonth())/s),l=>new Date(1970,l*s).getTime()]}let[o,n]=[Math.ceil(Cr(t)/e)-1,t-Cr(t)];return[o,s=>e>en?tl(s*e):s*e+n]}function on(t,e,o){let n=(e-t)/Math.max(o,1),s=Qi.find(c=>c>=n)??Math.ceil(n/at)*at,[r,i]=el(t,s),l=[i(r)];for(;l[l.length-1]<e;)l.push(i(r+l.length));return{step:s,times:l}}function ro(t,e,o){let{step:n,times:s}=on(t,e,o);return{step:n,times:s.filter(r=>t<=r&&r<=e)}}function Or(t,e,o){if(o<at)return`${Ut(t,at)}, ${Qo(t,o)}\u2013${Qo(e,o)}`;let[n,s]=[Ut(t,at),Ut(e-1,at)];return o===at?n:`${n} \u2013 ${s}`}function Ut(t,e){let o=new Date(t);if(e>=90*at)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=e>=en&&o.getHours()===0;return e>=at||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):Qo(t,e)}var Qo=(t,e)=>new Date(t).toLocaleTimeString([],{timeStyle:e<tn?"medium":"short",hourCycle:"h23"});var[nn,sn,ol,ke,nl]=[180,8,22,44,8],sl=90;function rl(t){let e=10**Math.floor(Math.log10(Math.max(t,1))),o=e>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return e*(o.find(n=>n*e>=t)??10)}function al({line:{look:t,values:e,shape:o},scale:{x:n,y:s}}){if(o==="bars"){let i=Math.max(1,(n(1)-n(0))*.72),l=e.map((c,u)=>c?`M${n(u-.5)-i/2} ${s(0)}V${s(c)}h${i}V${s(0)}`:"");return a`<path class="chart-bars" data-look=${t} d=${l.join("")} />`}let r=`M${e.map((i,l)=>`${n(l)} ${s(i)}`).join("L")}`;return a`<g data-look=${t}>
    ${o==="area"&&a`<path class="chart-area" d=${`${r}V${s(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${r}
    />
  </g>`}function ao({title:t,note:e,times:o,step:n,lines:s,unit:r=""}){let{ref:i,width:l}=Vt(),[c,u]=g(null),p=o.length-1,d=Math.min(c??p,p),m=r==="%"?100:rl(Math.max(...s.flatMap(({values:y})=>y))),f=l-ke-nl,$={x:y=>ke+f*y/p,y:y=>sn+(nn-sn-ol)*(1-y/m)},b=ro(o[0],o[p],f/sl),w=b.times.map(y=>({time:y,x:$.x(p*(y-o[0])/(o[p]-o[0]))})).filter(({x:y})=>y<l-28),T=({offsetX:y})=>u(Math.max(1,Math.ceil((y-ke)/f*p))),I=({name:y,look:G,values:it,shape:M})=>{let R=M==="bars"&&c===null?it.reduce((yt,It)=>yt+It):it[d];return a`<span class="legend" data-look=${G}
      >${y} <b>${k(R)+r}</b></span
    >`},A=s.map(({name:y,values:G})=>`${y} from ${G[0]}${r} to ${G[p]}${r}, at most ${Math.max(...G)}${r}`);return a`<section class="tile chart" aria-label=${t}>
    <div class="row wrap">
      <h2>${t}</h2>
      <span class="spacer"></span>
      ${c!==null&&a`<span class="faint">${Or(o[d-1],o[d],n)}</span>`}
      ${s.map(I)}
    </div>
    <p class="faint">${e}</p>
    <div ref=${i}>
      <svg
        width=${l}
        height=${nn}
        role="img"
        aria-label=${A.join("; ")}
        onPointerMove=${T}
        onPointerLeave=${()=>u(null)}
      >
        ${l>0&&a`${[0,m/2,m].map(y=>a`<path class="chart-grid" d=${`M${ke} ${$.y(y)}h${f}`} /><text
                  x=${ke-8}
                  y=${$.y(y)+4}
                  text-anchor="end"
                  >${k(y)}${r}</text
                >`)}
          ${w.map(({time:y,x:G})=>a`<text x=${G} y=${nn-4} text-anchor="middle">${Ut(y,b.step)}</text>`)}
          ${s.map(y=>a`<${al} line=${y} scale=${$} />`)}
          ${c!==null&&a`<path class="chart-cursor" d=${`M${$.x(d)} ${sn}V${$.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var il=3e3,ll=6,cl=50,Rr=({title:t,rows:e})=>a`<h3>${t}</h3>
    <ol class="costs" aria-label=${t}>
      ${e.map(o=>a`<li key=${o.key} title=${Er(o)}>
            ${o.name}
            <span class="meter"
              ><span
                style=${{width:`${100*(o.cost_usd??0)/(e[0].cost_usd||1)}%`}}
              ></span
            ></span>
            <b class=${o.cost_usd===null?"faint":""}>${Yt(o)}</b>
          </li>`)}
    </ol>`;function Er({attempts:t,tokens:e,unpriced:o}){let n=e===null?"":`, and ${v(e,"token")} reported`,s=o?` No cost was reported for ${k(o)}.`:"";return`${v(t,"attempt")}${n}.${s}`}function Ar(){let[t,e]=g(0),[o,n]=g(ll);ft(il,()=>e(c=>c+1));let{data:s}=O(()=>F("get_costs",{limit:o}),[t,o]);if(!s?.total.attempts)return null;let r=s.by_agent.map(c=>({...c,key:c.agent_name,name:a`<span class="clip">${c.agent_name??"Plain commands"}</span>`})),i=s.by_task.map(c=>({...c,key:c.task_id,name:a`<${q} id=${c.task_id} subject="Deleted or archived" />`})),l=(D.value||ut.value)&&"For the whole store, as it is now. ";return a`<section class="tile" aria-label="Cost">
    <div class="row">
      <h2>Cost</h2>
      <span class="spacer"></span><b class="cost-total">${Yt(s.total)}</b>
    </div>
    <p class="faint">${l}${Er(s.total)}</p>
    <${Rr} title="By agent" rows=${r} />
    <${Rr} title="By task" rows=${i} />
    ${s.tasks>i.length&&a`<button class="button quiet unfold" onClick=${()=>n(i.length+cl)}>
        Show more (${v(s.tasks-i.length,"task")} left)
      </button>`}
  </section>`}var ul=60,dl=1e4;function pl(t,e){let o=new Map;for(let{time:s,steps:r}of e)for(let{id:i,created:l,status:c}of r)l&&o.set(`created ${i}`,s),o.set(`${c} ${i}`,s);let n=s=>{let r=u=>o.get(`${u} ${s.id}`),i=ht(s)?s.completed_at??r(s.status)??s.updated_at??0:1/0,l=s.status==="pending"?1/0:s.started_at??r("in_progress")??s.updated_at??0,c=Math.min(s.created_at??r("created")??0,i);return{task:s,created:c,started:Math.min(l,i),ended:i}};return new Map([...t].map(([s,r])=>[s,n(r)]))}function ml(t,e){let o=(n,s)=>{let r=e.get(s);return r?.task.state==="completed"||r?.task.parent===n?r.ended:1/0};return new Map(Array.from(Jn(t),([n,s])=>[n,s.reduce((r,i)=>Math.max(r,o(n,i)),0)]))}function fl(t,e){let o=r=>e.findLastIndex(i=>i<r)+1,n=new Array(e.length+1).fill(0);for(let[r,i]of t.filter(([l,c])=>l<c))n[o(r)]++,n[o(i)]--;let s=0;return e.map((r,i)=>s+=n[i])}function $l(t,e){let o=t.flatMap(({created:r,started:i,ended:l})=>[r,i,l]).filter(r=>r>0&&r<1/0),n=o.reduce((r,i)=>Math.max(r,i),o.length?0:e),s=o.reduce((r,i)=>Math.min(r,i),n-dl);return on(s,n,ul)}function Mr(t,e,o){let n=pl(t,e),s=ml(t,n),r=[...n.values()].filter(({task:f})=>o(f)),{step:i,times:l}=$l(r,Date.now()),c=f=>fl(r.map(f),l),u=c(({task:f,created:$,ended:b})=>[$,f.state==="abandoned"?b:1/0]),p=c(({task:f,ended:$})=>[f.state==="completed"?$:1/0,1/0]),d=c(({created:f})=>[f,1/0]),m=c(({task:f,created:$,started:b})=>{let w=f.state==="blocked"?1/0:Math.min(b,s.get(f.id)??0);return[$,w===1/0&&f.state!=="blocked"?$:w]});return{times:l,step:i,total:u,completed:p,throughput:p.map((f,$)=>$?f-p[$-1]:0),blockedPercent:m.map((f,$)=>Math.round(100*f/(d[$]||1)))}}var Lr=1e3,hl=3e3,Ir=4,bl={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week","30 d":"month","90 d":"quarter","365 d":"year"},Wt=t=>t==null?"\u2013":mt(t*1e3),Dr=({figures:t})=>a`<dl class="figures">
    ${Object.entries(t).map(([e,o])=>a`<div>
          <dt>${e}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function gl(){let{entries:t}=Je(),e=async()=>Mr(H(),t,D.value??(()=>!0)),{data:o}=O(e,[Dt.value,t,D.value],Lr);if(!o)return null;let{times:n,step:s,total:r,completed:i,throughput:l,blockedPercent:c}=o;return a`<${ao}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      step=${s}
      lines=${[{name:"Planned",look:"blocked",values:r,shape:"line"},{name:"Completed",look:"completed",values:i,shape:"area"}]}
    />
    <${ao}
      title="Throughput"
      note=${`Tasks completed per ${bl[mt(s)]??mt(s)}.`}
      times=${n}
      step=${s}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${ao}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      step=${s}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function Nr(){return(ue.value===void 0?"":"At the moment being replayed. ")+(D.value?"For the filtered tasks and what they wait for.":"")}function wl(t){let e=D.value,n=(e&&[...H().values()].filter(s=>!ht(s)&&e(s)))?.map(({id:s})=>s);return F("get_plan",{agents:t,goals:n,position:ue.value})}function vl({samples:t,seconds:e,typical_seconds:o,left_out:n,overdue:s}){return t?e==null?"All the work that is left is failed or held, or waits for such work.":[`Going by ${v(t,"completed task")}, one takes about ${Wt(o)}.`,n&&`The time leaves out ${v(n,"task")} that cannot go on yet.`,s&&`It allows that long again for ${v(s,"overdue task")}.`].filter(Boolean).join(" "):"A forecast needs a task that was claimed and then completed."}function kl({bottlenecks:t}){let e=({id:o,subject:n,holds_up:s})=>a`<li key=${o} class="bottleneck">
      <${q} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*s/t[0].holds_up}%`}}></span></span
      ><b>${k(s)}</b>
    </li>`;return a`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${Nr()}${" "}
      ${t.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${t.slice(0,6).map(e)}
    </ol>
  </section>`}function yl({plan:{forecast:t,order:e,waves:o,critical_path:n,unplannable:s},setAgents:r}){let i=({currentTarget:c})=>c.validity.valid&&r(c.valueAsNumber),l={"Time left":t.seconds===0?"None":Wt(t.seconds),"Tasks left":k(e.length+s.length),Waves:a`<a ...${dt({view:null,waves:"1"})}>${k(o.length)}</a>`,"Critical path":a`<a ...${dt({view:null,critical:"1"})}
      >${v(n.length,"task")}</a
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
          defaultValue=${Ir}
          onInput=${i}
      /></label>
    </div>
    <p class="faint">${Nr()} ${vl(t)}</p>
    <${Dr} figures=${l} />
  </section>`}function Sl(){let[t,e]=g(0);ft(hl,()=>e(c=>c+1));let{data:o,error:n}=O(()=>xt(`${qn}/health`),[t]),s=o?.lock_wait?.count?o.lock_wait:{},r=o?.lock_holder,i={"Load time":Wt(o?.load_seconds),"Write time":Wt(o?.write_seconds),"Lock wait, median":Wt(s.p50),"Lock wait, p99":Wt(s.p99),"Working now":se(ie.value),"Working at the peak":Math.max(o?.peak_concurrency??0,se(ie.value))},l=r?`${r.who??"Another program"} has held the lock for ${Wt(r.seconds)}.`:"The lock is free.";return a`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${n?.message??l}</p>
    <${Dr} figures=${i} />
  </section>`}function xl(){let[t,e]=g(Ir),{data:o,error:n}=O(()=>wl(t),[Dt.value,t,D.value],Lr);return a`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${gl} /></div>
      <div>
        ${n&&a`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&a`<${kl} bottlenecks=${o.bottlenecks} /><${yl} plan=${o} setAgents=${e} />`}
        <${Ar} /><${Sl} />
      </div>
    </div>
  </div>`}var Pr=6;function io(t,e,o=0){let{ref:n,height:s}=Vt(),[r,i]=g(0),l=E.value.at(-1);ct(()=>{let[f,$]=[n.current,t.indexOf(l)];if(!f||$<0)return;let b=($+1)*e+o-f.clientHeight;f.scrollTop=Math.min($*e,Math.max(f.scrollTop,b)),f.scrollIntoView({block:"nearest",inline:"nearest"})},[l]);let c=Math.max(0,Math.min(r,t.items.length)-Pr),u=Math.ceil((s||innerHeight)/e)+2*Pr,p=t.items.slice(c,c+u).map((f,$)=>({task:f,index:c+$})),d=()=>i(Math.floor((n.current?.scrollTop??0)/e)),m=p.some(({task:f})=>f.id===l)?`row-${l}`:null;return{rows:p,scroller:{ref:n,onScroll:d,"aria-activedescendant":m},size:{height:`${t.items.length*e}px`}}}var lo=()=>j(()=>new Set(E.value),[E.value]);function rn(t){let e=E.value.filter(o=>o!==t);L(e.length<E.value.length?e:[...e,t])}function Fr(t,e){let o=t.indexOf(E.value[0]),n=o<0?e:o,s=t.items.slice(Math.min(n,e),Math.max(n,e)+1).map(({id:r})=>r);L(n>e?s.reverse():s,o>=0)}function co(t,e,o){let{id:n}=e.items[o];t.shiftKey?Fr(e,o):t.ctrlKey||t.metaKey?rn(n):L([n])}function uo(t,e){if(t.target!==t.currentTarget)return;let[o,n,s]=[Ze(t),e.indexOf(E.value.at(-1)),e.items.length-1],r={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:s};if(o in r&&s>=0){let i=Math.max(0,Math.min(s,r[o]));t.shiftKey?Fr(e,i):L([e.items[i].id],n>=0)}else if(o==="Ctrl A")L(e.items.map(({id:i})=>i).reverse());else if(o==="Enter")ws();else return;t.preventDefault()}var qr=()=>a`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${De}>Clear the filter</button>
  </div>`;var Br=96;function jr(t){return["release","reopen","retry","resume"].find(o=>Ee(t,o,_.user))}var Tl=[{states:["blocked"],arrive:jr},{states:["held"],arrive:()=>"hold"},{states:["ready"],arrive:jr},{states:["in_progress"],arrive:()=>"claim"},{states:["failed",...Wn.filter(t=>t!=="failed")],arrive:()=>"fail"},{states:Un("finished"),arrive:()=>"complete"}],_l=(t,e)=>+!t.stuck-+!e.stuck||t.priority-e.priority,Cl=(t,e)=>(e.completed_at??0)-(t.completed_at??0),ye=[];function Ol(t,e){let o=t.arrive(e);return o?"asks"in tt[o]&&!Ce[o].states.includes(e.state)?je(tt[o].label,e):void 0:vt(e)??`To block ${h(e.id)}, make it wait for another task.`}function Rl(t,e){let o=ye.filter(i=>!t.states.includes(i.state)),n=e.firstElementChild;ye=[];let s=o.map(i=>Ol(t,i)).find(Boolean);if(s)return Ot(s,n.getBoundingClientRect());let r=o.flatMap(i=>{let l=t.arrive(i);return l?{action:tt[l],id:i.id}:[]});r.length&&Bo(r,n)}function El(t){let e={ArrowLeft:-1,ArrowRight:1}[t.key];if(!e||t.altKey)return;t.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(t.target)+e],s=n?.getBoundingClientRect().top,r=[...n?.querySelectorAll(".card")??[]].find(i=>i.getBoundingClientRect().top>=s);n?.focus(),r&&L([r.dataset.id??""],!0)}function Al({task:t,lane:e,index:o,total:n,selected:s,onClick:r}){let i=c=>{ye=s?At():[t],c.dataTransfer?.setData("text/plain",`${h(t.id)} ${t.subject}`)},l=ot(t);return a`<div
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
    style=${{top:`${o*Br}px`}}
    onClick=${r}
    onDragStart=${i}
    onDragEnd=${()=>ye=[]}
  >
    <p dir="auto" title=${t.subject}>${N(t.subject)}</p>
    <div class="row">
      <span class="id">${h(t.id)}</span>
      ${t.priority!==Yn&&a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`}
      <span class="spacer"></span>
      ${l!==e.states[0]?a`<${Rt} task=${t} />`:t.owner?a`<${Z} name=${t.owner} />`:t.labels?.length?a`<span class="tag clip">${t.labels[0]}</span>`:null}
    </div>
    <${$s} task=${t} />
  </div>`}function Ml({state:t,tasks:e}){let o=new Map([[t,0]]);for(let s of e.map(Hn))o.set(s,(o.get(s)??0)+1);let n=Array.from(o,([s,r])=>s===t?k(r):`${k(r)} ${re(s,r)}`).join(" + ");return a`<span class="faint clip" title=${n}>${n}</span>`}function Ll({lane:t}){let[[e],o]=[t.states,D.value],n=Nn(w=>t.states.includes(w.state)&&(!o||o(w)),[o]),s=Nt(n,e==="completed"?Cl:_l),{rows:r,scroller:i,size:l}=io(s,Br),[c,u]=g(!1),p=lo(),d=s.items.length,m=w=>{ye.every(T=>t.states.includes(T.state))||(w.preventDefault(),u(!0))},f=w=>{w.preventDefault(),u(!1),Rl(t,w.currentTarget)},$=E.value.length?s.indexOf(E.value.at(-1))>=0:d>0,b={role:"listbox","aria-label":et[e].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":$?"":null};return a`<section
    class="column"
    data-column=${e}
    data-over=${c}
    onDragEnter=${m}
    onDragOver=${m}
    onDragLeave=${()=>u(!1)}
    onDrop=${f}
  >
    <h2 class="row">
      <${P} look=${e} />${et[e].word}<${Ml}
        state=${e}
        tasks=${s.items}
      />
    </h2>
    <div
      class="cards"
      onKeyDown=${w=>uo(w,s)}
      ...${i}
      ...${d?b:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${r.map(({task:w,index:T})=>a`<${Al} key=${w.id} task=${w} lane=${t} index=${T} total=${d} selected=${p.has(w.id)} onClick=${I=>co(I,s,T)} />`)}
      </div>
      ${!d&&a`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function Il(){return a`<div class="view board" onKeyDown=${El}>
    ${Tl.map(t=>a`<${Ll} lane=${t} />`)}
  </div>`}var an=36,Dl,Ur=Le("sort"),Nl=()=>!0,Pl=t=>!!t.phase,po=t=>(e,o)=>+!t(e)-+!t(o)||(Dl??=new Intl.Collator([],{numeric:!0})).compare(t(e)??"",t(o)??""),Se=t=>(e,o)=>t(e)-t(o),Fl=Se(t=>Bn.indexOf(ot(t)));function ql({labels:t}){let e=t.slice(0,t.slice(0,2).join("").length>18?1:2),o=t.length-e.length;return a`${e.map(n=>a`<span class="tag clip">${n}</span>`)}
  ${o>0&&a`<span class="id" title=${t.join(", ")}>+${o}</span>`}`}var mo={id:{title:"ID",order:ps,cell:t=>a`<span class="id clip">${h(t.id)}</span>`},subject:{title:"Subject",order:po(t=>t.subject),cell:t=>a`<span class="clip" dir="auto" title=${t.subject}>${N(t.subject)}</span>`},state:{title:"State",order:(t,e)=>Fl(t,e)||t.priority-e.priority,cell:t=>a`<${Rt} task=${t} />`},owner:{title:"Owner",order:po(t=>t.owner),cell:t=>t.owner&&a`<${Z} name=${t.owner} />`},priority:{title:"Priority",order:Se(t=>t.priority),cell:t=>a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`},labels:{title:"Labels",order:po(t=>t.labels?.[0]),cell:({labels:t=[]})=>a`<${ql} labels=${t} />`},phase:{title:"Phase",order:po(t=>t.phase),cell:t=>a`<span class="clip" dir="auto">${t.phase}</span>`},waits:{title:"Waits for",order:Se(t=>-t.waiting_on.length),cell:t=>t.waiting_on.length||""},blocks:{title:"Blocks",order:Se(t=>-t.blocks.length),cell:t=>t.blocks.length||""},updated:{title:"Updated",order:Se(t=>-(t.updated_at??0)),cell:t=>t.updated_at?a`<${B} time=${t.updated_at} />`:""}},jl=({by:t,reversed:e})=>a`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(mo).map(([o,{title:n}])=>a`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===t?e?"descending":"ascending":null}
        >
          <button onClick=${()=>K({sort:o===t&&!e?`-${o}`:o})}>
            ${n}${o===t&&a`<${x} name=${e?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function Bl({task:t,index:e,selected:o,onClick:n}){let s=r=>{r.stopPropagation(),rn(t.id)};return a`<div
    id=${`row-${t.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${e+2}
    aria-selected=${o}
    data-id=${t.id}
    data-state=${t.state}
    style=${{top:`${e*an}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${s}>
      <span class="tick" data-checked=${o}><${x} name="check" /></span>
    </div>
    ${Object.entries(mo).map(([r,{cell:i}])=>a`<div role="gridcell" data-column=${r}>${i(t)}</div>`)}
  </div>`}function Ul(){let t=Ur.value?.replace(/^-/,"")??"",[e,o]=Object.hasOwn(mo,t)?[t,t!==Ur.value]:["state",!1],{order:n}=mo[e],s=j(()=>o?((d,m)=>n(m,d)):n,[n,o]),r=Nt(D.value??Nl,s),{rows:i,scroller:l,size:c}=io(r,an,an),u=lo(),p=Nt(Pl).items.length>0;return a`<div class="view">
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
      onKeyDown=${d=>uo(d,r)}
      ...${l}
    >
      <${jl} by=${e} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${i.map(({task:d,index:m})=>a`<${Bl} key=${d.id} task=${d} index=${m} selected=${u.has(d.id)} onClick=${f=>co(f,r,m)} />`)}
      </div>
    </div>
    ${!r.items.length&&a`<${qr} />`}
  </div>`}var fo=t=>t.state==="held"?t.hold:vt(t);function $o({task:t,item:e,open:o,where:n,children:s}){let r=ot(t),i=t.request?.asked_at??e?.waiting_since;return a`<li class="attention-item" data-task=${t.id} data-look=${r}>
    <div class="inbox-title">
      <a class="task-link" title=${t.subject} ...${o}>
        <${P} look=${r} /><span class="id">${h(t.id)}</span>
        <span class="clip">${t.subject}</span>
      </a>
      <p class="facts">
        <span class="state">${et[r].word}</span>
        ${n&&a`<span class="clip">${n}</span>`}
        ${e?.holds_up?a`<span>Holds up ${v(e.holds_up,"task")}</span>`:null}
        ${i?a`<${B} time=${i} />`:null}
      </p>
    </div>
    <div class="inbox-body">${s}</div>
  </li>`}function ho(t){let e=z(null),o=z(t),[,n]=g({}),s=new Set(t),i=e.current?.matches(":hover, :focus-within")?o.current.filter(c=>s.has(c)):[];o.current=[...new Set([...i,...t])];let l=({pointerType:c})=>c==="mouse"&&n({});return{order:o.current,container:{ref:e,onPointerLeave:l}}}var Wl=10*6e4,Hl=15e3,Kl=400,Gl=1e4,Yl=50,Wr=`taskweb.seen.${JSON.stringify([_.user,_.store])}`,xe=J(null),bo=J(!1);function ln(){if(bt.peek()==="lost")return;let[t,e]=[Number(localStorage.getItem(Wr)),Date.now()];t&&e-t>=Wl&&([xe.value,bo.value]=[{from:t,to:e},!0]),localStorage.setItem(Wr,String(e))}_.store&&(document.hidden||ln(),setInterval(()=>document.hidden||ln(),Hl),document.addEventListener("visibilitychange",()=>document.hidden||ln()));function dn(){let[t,e]=g(0);ft(Gl,()=>e(s=>s+1));let o=xe.value?.from;return O(()=>F("get_status",{since:o,limit:Yl}),[Dt.value,o,t],Kl)}var un=({completed:t,failed:e,cost:o})=>[t.total&&`${k(t.total)} completed`,e.total&&`${k(e.total)} failed`,o.attempts&&`cost ${Yt(o)}`].filter(Boolean),cn=({title:t,sample:{tasks:e,total:o}})=>o>0&&a`<h4>${t}</h4>
    <${U}
      items=${e}
      each=${({id:n,subject:s})=>a`<li key=${n}><${q} id=${n} subject=${s} /></li>`}
    />
    ${o>e.length&&a`<p class="faint">These are ${e.length} of ${k(o)}.</p>`}`;function Hr({status:t}){let{running:e,completed:o,failed:n,cost:s}=t,r=xe.value;ct(()=>{bo.value=!1},[r]);let c=[...un(t),e.total&&`${k(e.total)} running now`].filter(Boolean).map(p=>String(p).replaceAll(" ","\xA0")).join(", ")||"Nothing completed or failed";return a`<details class="recap">
    <summary>
      <span><b>${r?"Since you were away":"In the last 24 hours"}</b><span>${c}</span></span
      ><${x} name="down" />
    </summary>
    ${r&&a`<p class="faint">You last had this page open on ${nt(r.from)}.</p>`}
    <${cn} title="Failed" sample=${n} />
    <${cn} title="Completed" sample=${o} />
    <${cn} title="Running" sample=${e} />
    <h4>Cost</h4>
    <p>
      ${s.attempts?`${Yt(s)}, for ${v(s.attempts,"attempt")}.`:"No runner has reported any."}
      ${s.unpriced>0&&` No cost was reported for ${k(s.unpriced)}.`}
    </p>
  </details>`}function Vl({away:t}){let{data:e}=dn(),o=()=>bo.value=!1,n=e?.inbox.items.some(({waiting_since:l})=>(l??0)>=t.from),s=e&&(n||un(e).length>0);if(ct(()=>{e&&!s&&o()},[e]),!s)return null;let{total:r}=e.inbox,i=r&&`${k(r)} ${r===1?"needs":"need"} you`;return a`<div class="banner" role="status" data-look="blocked" data-banner="away">
    <${x} name="history" />
    <p>
      <b title=${`For ${mt(t.to-t.from)}`}>Since you were away:</b>
      ${` ${[i,...un(e)].filter(Boolean).join(", ")}.`}
    </p>
    <a class="button" ...${dt({side:"attention"},[])}>Catch up</a>
    <button class="button quiet square" aria-label="Dismiss" onClick=${o}>
      <${x} name="close" />
    </button>
  </div>`}var zl=()=>bo.value&&a`<${Vl} key=${xe.value?.from} away=${xe.value} />`;var Jl=/((?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u,Xl=t=>t==="\r"?"CR":`U+${t.codePointAt(0)?.toString(16).toUpperCase().padStart(4,"0")}`,Lt=t=>t.split(Jl).map((e,o)=>o%2?a`<span class="control">${Xl(e)}</span>`:e);var Zl=800,Kr={lines:14,characters:900},Gr=new Map;function Ql({task:t,store:e}){let[o,{asked_at:n}]=[`${e}/${t.id}`,t.request],s=j(()=>(Gr.get(o)??n)!==n,[o,n]);Gr.set(o,n);let[r,i]=g(0);return ct(()=>{let l=setTimeout(()=>i(n),Zl);return()=>clearTimeout(l)},[n]),s&&r!==n}function go(t){let{task:e,store:o,decided:n}=t,s=Ql(t);return{decide:(i,l,c)=>{let u={task_id:e.id,version:e.version,text:c},p=e.request.kind==="permission";return W(i,l,u,{store:o,final:p}).finally(n)},unread:s}}function mn({task:t,store:e}){let o=`reply/${t.id}`,{field:n,isEmpty:s}=Jt(o,e),[r,i]=[$t(o,e),$t(`${o}/for`,e)],l=String(t.request.asked_at),c=(p,d=l)=>{r.value=p,i.value=p.trim()&&d};return{field:{...n,onInput:({currentTarget:p})=>c(p.value,i.value||l)},isEmpty:s,outdated:!s&&![l,""].includes(i.value),set:c,clear:p=>r.value.startsWith(p)&&c(r.value.slice(p.length),i.value)}}var fn=({noun:t,keep:e,discard:o})=>a`<div class="outdated row wrap" role="status">
    <span>You wrote this for an earlier ${t}.</span>
    <button type="button" class="button" onClick=${e}>Use it here</button>
    <button type="button" class="button quiet" onClick=${o}>Discard it</button>
  </div>`,wo=({label:t,run:e,disabled:o,primary:n})=>a`<button
    type="button"
    class=${`button ${n?"primary":""}`}
    disabled=${o}
    onClick=${rt(s=>C(s,e))}
  >
    <span class="clip" title=${t}>${t}</span>
  </button>`,$n=t=>({onKeyDown:jt,onSubmit(e){e.preventDefault(),C(e.currentTarget,t)}});function Yr(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=go(t),{field:r,isEmpty:i,outdated:l,set:c,clear:u}=mn(t),p=f=>n(`Answered ${h(e)}`,"answer_request",f),d=!(i||l||s);return a`<form class="request-form" ...${$n(()=>d&&p(r.value).then(()=>u(r.value)))}>
    <textarea rows="1" aria-label="Your answer…" placeholder="Your answer…" ...${r} />
    ${l&&a`<${fn} noun="question" keep=${()=>c(r.value)} discard=${()=>c("")} />`}
    <div class="row wrap" key=${o.asked_at}>
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>Answer</button>
      ${o.choices?.map(f=>a`<${wo} label=${f} disabled=${s} run=${()=>p(f)} />`)}
    </div>
  </form>`}function Vr(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=go(t),r=i=>n(`Answered ${h(e)} with \u201C${i}\u201D`,"answer_request",i);return a`<div class="request-form row wrap" key=${o.asked_at}>
    ${o.choices?.map(i=>a`<${wo} label=${i} disabled=${s} run=${()=>r(i)} />`)}
  </div>`}var pn=({text:t})=>a`<pre class="asked" children=${Lt(t)} />`;function vo({full:t,open:e,mayDecide:o,...n}){let{kind:s,asked_at:r}=n.task.request,i=t?.request?.asked_at===r?t.request:void 0,{text:l}=i??n.task.request,c=d=>a`<div class="row"><a class="button" ...${e}>${d}</a></div>`;if(s==="question")return a`<p class="plain-text request-text" tabindex="0">${l}</p>
      ${o&&a`<${Yr} ...${n} />`}`;let u=i&&t?.result?.split(`

`)[0];if(s==="review")return a`${u&&a`<p class="plain-text">${Gt(u)}</p>`}
      <p class="plain-text faint">${n.task.request.text}</p>
      ${c("Review the changes")}`;let p=l.slice(0,Kr.characters).split(`
`,Kr.lines).join(`
`);return!i||p!==l?a`<${pn} text=${`${p}\u2026`} />${c("Read all of it")}`:a`<${pn} text=${l} />${o&&a`<${Vr} ...${n} />`}`}var hn=({request:t})=>a`<div class="row">
    <${Z} name=${t.asked_by} /><${B} time=${t.asked_at} />
  </div>`;function zr({task:t,whole:e}){let{kind:o,text:n}=e??t.request,s=o==="permission";return a`<section class="callout request" aria-label=${et[o].word} data-look=${o}>
    <${hn} request=${t.request} />
    ${s?a`<${pn} text=${n} />`:a`<p class="plain-text request-text" tabindex="0">${n}</p>`}
    ${S.value&&(s?e&&a`<${Vr} task=${t} />`:a`<${Yr} task=${t} />`)}
  </section>`}var Jr=Ce.retry.states,tc=[...Jr,"missing","invalid","circular","rewound"],Te=(t,e,o=t.label,n)=>({label:o,run:s=>qt(t,[e],s,n)}),bn=(t,e)=>({label:`Stop ${h(t)} waiting for ${h(e)}`,run:()=>wt(t,e,!1)}),ee=(t,e)=>_.can_administer?[{label:t,run:()=>W("Repaired the store","doctor",e)}]:[];function ec(t){return t.stale?[Te(tt.release,t.id,"Release",{[t.id]:t.owner})]:t.state==="held"?[Te(tt.resume,t.id)]:[Te(tt.retry,t.id),Te(tt.abandon,t.id)]}function oc(t,{kind:e,task_id:o}){let n=t.waiting_on.includes(o)?[bn(t.id,o)]:[];return Jr.includes(e)?[Te(tt.retry,o,`Retry ${h(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>L([t.id])}]}function nc({kind:t,task_id:e,file:o,related:n=[]}){if(t==="cycle"){let s=i=>n.includes(i);return[...new Set(n)].flatMap(i=>(H().get(i)?.blocked_by??[]).filter(s).map(l=>bn(i,l))).slice(0,4)}return t==="interrupted"||t==="damaged_history"?ee("Dismiss",{fix:!0}):e?t==="missing_blocker"?n.map(s=>bn(e,s)):t==="missing_parent"?[{label:"Clear the parent",run:()=>W(`Cleared the parent of ${h(e)}`,"update_task",{task_id:e,parent:""})}]:t==="rewound"?[...ee("Accept the file",{accept:[e]}),...ee("Restore the newer version",{revert:[e]})]:t==="conflict"?[...ee("Keep it as it is",{accept:[e]}),...ee("Take the other side",{revert:[e]})]:H().get(e)?.subject===o?[]:ee("Repair the file",{fix:!0}):[]}var wn=({words:t,remedies:e})=>a`${t&&a`<p class="plain-text">${N(t)}</p>`}
  ${S.value&&e.length>0&&a`<div class="row wrap">
      ${e.map(({label:o,run:n})=>a`<button key=${o} class="button" onClick=${rt(s=>C(s,()=>n(s)))}>${o}</button>`)}
    </div>`}`;function sc({task:t}){let{failed:e,aborted:o,abandoned:n}=ie.value,s=()=>F("explain_task",{task_id:t.id}),{data:r}=O(s,[t,e,o,n,le.value]),i=r?.root_causes.find(({kind:l})=>tc.includes(l));return a`<${wn}
    words=${i?.message??vt(t)}
    remedies=${i?oc(t,i):[]}
  />`}function rc({task:t,item:e}){let o=dt({},[t.id]),n=t.request?a`<${vo}
        task=${t}
        full=${e?.task}
        open=${o}
        mayDecide=${S.value}
      />`:t.stuck?a`<${sc} task=${t} />`:a`<${wn} words=${fo(t)} remedies=${ec(t)} />`;return a`<${$o} task=${t} item=${e} open=${o}>${n}<//>`}function ac(t){let{task_id:e,file:o,message:n,kind:s}=t,r=S.value?nc(t):[],i=e&&s!=="damaged"?a`<${q} id=${e} />`:a`<span class="task-link"
          ><${P} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return a`<li key=${n} class="attention-item">
    ${i}
    <${wn}
      words=${r.length?n:`${n}
${Rs(t)}`}
      remedies=${r}
    />
  </li>`}var gn=({title:t,items:e,each:o,first:n})=>e.length>0&&a`<${Q} title=${t} count=${e.length}
    ><${U} items=${e} each=${o} first=${n}
  /><//>`;function ic({needing:t,inbox:e}){let o=new Map(e?.items.map(m=>[m.task.id,m])),n=new Map(t.map(m=>[m.id,m])),s=e?.total===o.size,r=[...new Set([...o.keys(),...s?[]:n.keys()])],{order:i,container:l}=ho(r.filter(m=>n.has(m))),c=m=>e&&(o.has(m)?o.get(m)?.knock_on:n.get(m)?.stuck),u=m=>a`<${rc} key=${m} task=${n.get(m)} item=${o.get(m)} />`,[p,d]=[i.filter(m=>!c(m)),i.filter(c)];return a`<div class="inbox" ...${l}>
    <${gn} title="Waiting for you" items=${p} each=${u} first=${20} />
    <${gn} title="Stuck behind other tasks" items=${d} each=${u} first=${3} />
  </div>`}function lc(){let{items:t}=Nt(Re),{data:e,error:o}=dn(),n=ut.value?void 0:e,s=Zn.value-le.value.length,r=a`<label class="row faint"
    ><input
      type="checkbox"
      checked=${Zt()}
      onClick=${l=>(l.preventDefault(),setTimeout(Ye))}
    />Notify me</label
  >`,i=a`${n&&a`<${Hr} status=${n} />`}
    <${gn} title="Problems" items=${le.value} each=${ac} />
    ${s>0&&a`<p class="faint">${N(`\`taskweb doctor\` lists ${s} more.`)}</p>`}
    <${ic} needing=${t} inbox=${o?void 0:n?.inbox} />
    ${!t.length&&!le.value.length&&a`<div class="blank">
        <${P} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, permissions, reviews and whatever has gone wrong are listed here.</p>
      </div>`}`;return a`<${Et}
    label="Needs attention"
    heading=${a`<h2>Needs attention</h2>`}
    tools=${r}
    close=${()=>K({side:null})}
  >
    ${e||o?i:a`<div class="blank loading" role="status">Loading…</div>`}
  <//>`}var cc=200,kt=({line:t,removed:e})=>`${e?"removed line":"line"} ${t}`,ko=t=>`${t.commit} ${kt(t)} ${t.path}`,uc=(t,e)=>t.path.localeCompare(e.path)||t.line-e.line;function yo({path:t,line:e,removed:o,code:n,text:s}){let r=`\`${t}:${e}\`${o?" (a removed line, by its old number)":""}`,i=n.trim()&&`    ${n.trim().slice(0,cc)}`;return[r,i,s.trim()].filter(Boolean).join(`

`)}function Xr(t,e=""){let o=$t(`comments/${t}`),n=()=>JSON.parse(o.value||"[]"),s=l=>o.value=l.length?JSON.stringify(l.sort(uc)):"",r=l=>n().filter(c=>ko(c)!==ko(l)),i=()=>n().filter(({text:l})=>l.trim());return{commit:e,on:l=>n().filter(c=>c.commit===e&&c.path===l),written:()=>i().filter(l=>l.commit===e),earlier:()=>i().filter(l=>l.commit!==e),put:l=>s([...r(l),l]),remove:l=>s(r(l)),forget(l){let c=new Map(l.map(u=>[ko(u),u.text]));s(i().filter(u=>c.get(ko(u))!==u.text))}}}function Zr({comment:t,comments:e,leave:o}){let n=kt(t),s=()=>(o(),e.remove(t)),r=({currentTarget:l})=>e.put({...t,text:l.value});function i(l){let c=l.key==="Enter"&&(l.ctrlKey||l.metaKey);l.isComposing||!(c||l.key==="Escape")||(l.preventDefault(),t.text.trim()?o():s())}return a`<div class="line-comment request-form" data-comment=${n}>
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
  </div>`}var dc={added:"+",removed:"\u2212"},Qr={ArrowUp:-1,ArrowDown:1,PageUp:-20,PageDown:20,Home:-1/0,End:1/0},So=t=>({line:t.new??t.old??0,removed:t.kind==="removed"});function pc(t,e,o){let n=o===1,[s,{kind:r,spans:i,left_out:l}]=[So(t),t],c=a`<span>${t.old}</span><span>${t.new}</span>`,u=e&&s.line?a`<button
          class="gutter"
          tabindex=${n?0:-1}
          aria-label=${`Comment on ${kt(s)}`}
          data-gutter=${kt(s)}
          onClick=${e}
        >
          ${c}
        </button>`:a`<span class="gutter">${c}</span>`,p=i.map(([m,f])=>m?a`<span class=${m}>${Lt(f)}</span>`:Lt(f)),d=l&&a`<span class="control">${v(l,"more character")}</span>`;return a`<div key=${o} class="diff-line" data-line=${r}>
    ${u}<span class="sign">${dc[r]}</span><code>${p}${d}</code>
  </div>`}function mc(t){let e=t.currentTarget;if(!Qr[t.key])return;let o=[...e.querySelectorAll("button.gutter")],n=o.indexOf(t.target);n<0||(t.preventDefault(),o[Math.max(0,Math.min(n+Qr[t.key],o.length-1))].focus())}function ta({path:t,lines:e,comments:o}){let n=z(null),s=z(""),r=m=>n.current?.querySelector(m)?.focus(),i=m=>r(`[data-comment="${m}"] textarea`);St(()=>{s.current&&i(s.current),s.current=""});let l=(m,f)=>()=>{let $=kt(So(m));if(f.on(t).some(w=>kt(w)===$))return i($);s.current=$;let b=m.spans.map(([,w])=>w).join("");f.put({...So(m),commit:f.commit,path:t,code:b,text:""})},c=j(()=>e?.map((m,f)=>pc(m,o&&l(m,o),f)),[e,o?.commit]),u=new Map(o?.on(t).map(m=>[kt(m),m]));if(!e&&!u.size)return null;function p(m){let f=u.get(m);return u.delete(m),f?a`<${Zr} key=${m} comment=${f} comments=${o} leave=${()=>r(`[data-gutter="${m}"]`)} />`:[]}let d=(e??[]).flatMap((m,f)=>[c?.[f],p(kt(So(m)))].flat());return a`<div class="diff-lines" ref=${n} onKeyDown=${mc}>
    ${[...d,...[...u.keys()].map(p)]}
  </div>`}var fc={added:"New",deleted:"Deleted",renamed:"Renamed"},$c={100644:"a plain file",100755:"an executable file",12e4:"a link",16e4:"a submodule"},ea=(t,e)=>xt(`${Y(_.store??"")}/tasks/${encodeURIComponent(t)}/changes?${new URLSearchParams(e)}`);function vn({id:t,version:e},o=!1){return O(()=>ea(t,{folded:o}).catch(s=>{if(s instanceof V&&s.code==="task_invalid_state")return null;throw s}),[e,o])}function oa(t,e){let[o,n]=g([]),s=o.length>t.length?o:t;return{items:s,more:i=>C(i,async()=>n([...s,...await e(s.length)]))}}var na=({added:t,removed:e})=>a`<span class="line-counts">
    <span data-line="added">+${k(t)}</span>
    <span data-line="removed">−${k(e??0)}</span>
  </span>`;function hc({former_path:t,modes:e,added:o,clipped:n,length:s}){let[r,i]=(e??[]).map(l=>$c[l]??l);return[t&&["It was named ",a`<code>${Lt(t)}</code>`,"."],e&&`It was ${r}, and is now ${i}.`,o===null&&"It is a binary file, so it has no lines to show.",n&&`${s?"Some of its changes":"Its changes"} were too large to keep here.`].filter(Boolean)}function bc({file:t,load:e,comments:o}){let{path:n,length:s,added:r,removed:i,change:l}=t,{items:c,more:u}=oa(t.lines,b=>e({path:n,start:b})),[p,d]=g(!1),m=c.length>0&&!p,f=b=>c.length?d(m):u(b),$=a`<code class="file-path">${Lt(n)}</code>
    ${l&&a`<span class="tag">${fc[l]}</span>`}<span class="spacer"></span>
    ${r||i?a`<${na} added=${r} removed=${i} />`:null}`;return a`<li class="diff-file" data-path=${n}>
    ${s?a`<button class="file-title" aria-expanded=${m} onClick=${rt(f)}>
            <${x} name=${m?"down":"right"} />${$}
          </button>`:a`<div class="file-title"><span class="icon"></span>${$}</div>`}
    ${hc(t).map(b=>a`<p class="file-remark">${b}</p>`)}
    <${ta} path=${n} lines=${m?c:void 0} comments=${o} />
    ${m&&c.length<s&&a`<button class="button quiet more-lines" onClick=${rt(u)}>
        Show more (${v(s-c.length,"line")} left)
      </button>`}
  </li>`}function kn({id:t,diff:e,comments:o,folded:n,children:s}){let{attempt:r,commit:i,total:l}=e,c=f=>ea(t,{attempt:r,commit:i,...f}),u=async f=>(await c({start:f})).files,{items:p,more:d}=oa(e.files,u),m=a`<${na} added=${e.added} removed=${e.removed} />
    <code class="faint" title=${`Commit ${i}`}>${i.slice(0,8)}</code>`;return a`<${Q} title="Changes" count=${l} tool=${m}>
    ${e.clipped&&a`<p class="callout" data-look="held">These changes are too large to keep whole. Git has all of them, in that commit.</p>`}
    ${o&&l>0&&a`<p class="faint">Press a line’s number to comment on it.</p>`}
    <ul class="diff-files">
      ${p.map(f=>a`<${bc} key=${f.path} file=${f} load=${c} comments=${o} />`)}
    </ul>
    ${!n&&p.length<l&&a`<button class="button quiet unfold" onClick=${rt(d)}>
        Show more (${v(l-p.length,"file")} left)
      </button>`}
    ${s}
  <//>`}function gc({task:t}){let[e,o]=g(!0),{data:n,error:s}=vn(t,e);return s?a`<p class="form-error" role="alert">${s.message}</p>`:n?.total?a`<${kn} key=${n.commit} id=${t.id} diff=${n} folded=${e}>
    <button class="button quiet unfold" onClick=${()=>o(!e)}>
      ${e?"Show":"Hide"} the
      diff${n.files.length<n.total&&e&&` of all ${k(n.total)} files`}
    </button>
  <//>`:null}var sa=({task:t})=>t.request?.kind!=="review"&&a`<${gc} task=${t} />`;var ra="What should the agent change?";function wc({task:t,comments:e,loaded:o}){let{decide:n,unread:s}=go({task:t}),r=mn({task:t}),[i,l]=[r.field.value,e.written()],c=o?e.earlier():[],u=r.outdated||c.length>0,p=[i.trim(),...l.map(yo)].filter(Boolean).join(`

`),d=!!p&&o&&!u&&!s;async function m(){d&&(await n(`Sent back ${h(t.id)}`,"request_changes",p),r.clear(i),e.forget(l))}let f=()=>n(`Approved ${h(t.id)}`,"approve_work");function $(I){r.set(I.filter(Boolean).join(`

`)),e.forget(c)}let b=()=>$([i,...c.map(yo)]),w=()=>$(r.outdated?[]:[i]),T=l.length?` with ${v(l.length,"comment")}`:"";return a`<form class="request-form review-form" ...${$n(m)}>
    <textarea rows="1" aria-label=${ra} placeholder=${ra} ...${r.field} />
    ${c.length>0&&a`<pre class="request-text" tabindex="0">${c.map(yo).join(`

`)}</pre>`}
    ${u&&a`<${fn} noun="version" keep=${b} discard=${w} />`}
    <div class="row wrap">
      <${wo} label="Approve" run=${f} primary=${!p} disabled=${!o||s} />
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>
        Send back${T}
      </button>
      ${p&&a`<span class="faint">Approving sends none of this.</span>`}
    </div>
  </form>`}function aa({task:t,whole:e,children:o}){let{data:n,error:s}=vn(t),r=Xr(t.id,n?.commit),i=t.work?.commit,l=n!==void 0&&i&&n?.commit!==i;return a`<section class=${`review ${t.work?"wide":""}`} aria-label="Review">
    <div class="callout request" data-look="review">
      <${hn} request=${t.request} />
      <p class="plain-text request-text" tabindex="0">${N((e??t.request).text)}</p>
    </div>
    ${o} ${s&&a`<p class="form-error" role="alert">${s.message}</p>`}
    ${l?a`<p class="faint">
            No changes are recorded for this work. Git has it at <code>${i}</code>.
          </p>`:n&&a`<${kn}
            key=${n.commit}
            id=${t.id}
            diff=${n}
            comments=${S.value?r:void 0}
          />`}
    ${S.value&&a`<${wc} task=${t} comments=${r} loaded=${n!==void 0} />`}
  </section>`}var yn=4e3;function vc(t){let e=[];for(;t.length>yn;){let o=t.slice(0,yn),n=yn-+/[\ud800-\udbff]$/.test(o),s=o.lastIndexOf(`
`)+1||o.lastIndexOf(" ")+1||n;e.push(t.slice(0,s)),t=t.slice(s)}return[...e,t]}var ia=t=>`\u2026 ${k(t)} bytes left out \u2026`,Sn=class{conversation=J({entries:[]});log=J("");error=J("");started=J(!1);#e=[];#o=new Map;#t="";#n=0;#s="";receive(e){if(e.type==="attempt"&&(this.error.value=""),e.reset)[this.#e,this.#o,this.#t]=[[],new Map,""],this.started.value=!0;else if(e.type==="error")this.error.value=e.error.message;else if(this.started.peek())e.type==="activity"?this.#a(e):e.type==="log"&&this.#i(e);else return}#a({entries:e,omitted:o,offset:n,more:s}){o&&this.#r({id:` ${n}`,kind:"remark",time:0,text:ia(o)});for(let r of e)this.#r(r);s||(this.conversation.value={entries:this.#e})}#r(e){let o=this.#e,n=this.#o.get(e.id)??o.length;if(e.kind==="tool")o[n]=e;else{let s=o[n],[r,...i]=vc((s?.text??"")+(e.text??""));o[n]={...s??e,text:r};for(let l of i)n=o.push({...e,text:l,continues:!0})-1}this.#o.set(e.id,n)}#i({text:e,tail:o}){this.#t+=e,o&&(this.#s=(o.omitted?`
${ia(o.omitted)}
`:"")+o.text),!(this.#t.length<this.#n)&&(this.#n=this.#t.length,this.log.value=this.#t+this.#s)}};function la(t,e){let o=j(()=>new Sn,[t,e]);return St(()=>{let n=zn(s=>{let r=s.attempt?.number??s.attempt??e;s.task_id===t&&r===e&&o.receive(s)});return Co({type:"watch_task",task_id:t,attempt:e}),()=>{n(),Co({type:"watch_task",task_id:null})}},[o]),o}var kc=8,xn=t=>t.scrollHeight-t.scrollTop-t.clientHeight<kc;function Tn({label:t,length:e,size:o,draw:n}){let s=z(null),r=z({size:o,start:0,end:0,cut:!1,follows:!0,fromEnd:0}).current,[,i]=g(0),l=()=>i(m=>m+1),c=!s.current||xn(s.current)&&!r.fromEnd;r.follows=c&&!r.cut,r.follows&&(r.start=Math.max(e-r.size,0)),c&&(r.end=(r.follows?e:r.end)+o),r.cut=r.end<e,St(()=>{let m=s.current;(r.follows||r.fromEnd)&&(m.scrollTop=m.scrollHeight-r.fromEnd),r.fromEnd=0});let u=({currentTarget:m})=>xn(m)!==r.follows&&l();function p(){let m=s.current;r.start=Math.max(r.start-o,0),xn(m)&&(r.size+=o),r.fromEnd=m.scrollHeight-m.scrollTop,l()}function d(){r.cut=!1,s.current?.scrollTo(0,s.current.scrollHeight),s.current?.focus({preventScroll:!0}),l()}return a`<div class="following">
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
  </div>`}var yc=60,Sc=2e4,xc=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,Tc={pending:["Waiting","blocked"],running:["Running","in_progress"],completed:["Done","completed"],failed:["Failed","failed"],unfinished:["Unfinished","abandoned"]},_c=t=>t.split("\r").findLast(Boolean)??"",_n=t=>t.replace(xc,"").split(`
`).map(_c).join(`
`);function Cc({title:t,text:e,time:o,outcome:n="pending"},s){let r=!s&&(n==="pending"||n==="running"),[i,l]=Tc[r?"unfinished":n],c=a`<${P} look=${l} />
    <span class="tool-title">${t??"A tool"}</span>
    <span class="tool-outcome" data-look=${l} title=${nt(o)}>${i}</span>`;return e?a`<details>
    <summary class="tool-call">${c}</summary>
    <pre>${_n(e)}</pre>
  </details>`:a`<div class="tool-call">${c}</div>`}var Oc=({entry:t,running:e})=>j(()=>a`<div class="entry" data-kind=${t.kind}>
        ${t.by&&!t.continues&&a`<${Z} name=${t.by} />`}
        ${t.kind==="tool"?Cc(t,e):a`<p class="plain-text" dir="auto">${_n(t.text??"").trim()}</p>`}
      </div>`,[t,e]);function ca({id:t,number:e,running:o}){let n=la(t,e),[s,r]=g(!1),[{entries:i},l]=[n.conversation.value,n.log.value],c=n.error.value,u=(f,$)=>i.slice(f,$).map((b,w)=>a`<${Oc} key=${f+w} entry=${b} running=${o} />`),p=(f,$)=>a`<pre>${_n(l.slice(f,$))}</pre>`,d=i.length>0,m=n.started.value&&!d&&!l;return a`${d&&a`<${Tn}
      label=${`Conversation of attempt ${e}`}
      length=${i.length}
      size=${yc}
      draw=${u}
    />`}
  ${d&&l&&a`<button class="button quiet unfold" onClick=${()=>r(!s)}>
      ${s?"Hide the log":"Show the log"}
    </button>`}
  ${l&&(s||!d)&&a`<${Tn}
      label=${`Log of attempt ${e}`}
      length=${l.length}
      size=${Sc}
      draw=${p}
    />`}
  ${m&&a`<p class="faint">${o?"No output yet.":"It printed nothing."}</p>`}
  ${c&&a`<p class="form-error" role="alert">${c}</p>`}`}function ua({id:t,job:e}){let o=`message/${t}`,{field:n,isEmpty:s,send:r}=Jt(o),[i,l]=g(!1),c=e?.takes_messages;if(!c&&s&&!i)return null;let u=!c&&zt.value!==null,p=f=>Pt("send_message",{task_id:t,text:f,attempt:e?.attempt},{source:o}),d=f=>Be(t,f,o);return a`<form class="note-form" onSubmit=${f=>{f.preventDefault(),C(f.currentTarget,()=>r(u?d:p))}} onKeyDown=${jt}>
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
  </form>`}var Rc={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]};function Ec({agent_name:t,tokens:e,cost_usd:o}){if(!t&&e===void 0&&o===void 0)return"";let n=o===void 0?"cost unknown":me(o);return[t,e!==void 0&&v(e,"token"),n].filter(Boolean).join(" \xB7 ")}function Ac({id:t,attempt:e,job:o,open:n,toggle:s}){let{number:r,started_at:i,ended_at:l,gist:c}=e,[u,p]=Rc[e.outcome],d=e.outcome==="running",m=Ec({...e,...o});return a`<li class=${d?"run is-running":"run"}>
    <button class="run-title" aria-expanded=${n} title=${e.agent} onClick=${s}>
      <${P} look=${p} /><b>Attempt ${r}</b>
      <span class="clip">${u}${l&&` after ${mt(l-i)}`}</span>
      <span class="spacer"></span><${B} time=${i} />
    </button>
    ${m&&a`<p class="run-reason run-usage">${m}</p>`}
    ${c&&a`<p class="run-reason plain-text">${c}</p>`}
    ${n&&a`<${ca} id=${t} number=${r} running=${d} />`}
    ${d&&o&&a`<${Ne} job=${o} />`}
  </li>`}function da({task:t,detail:e}){let[o,n]=[!!e,ms.value.get(t.id)],{data:s}=O(async()=>o?F("list_attempts",{task_id:t.id}):void 0,[t.version,t.stale,o,n?.attempt]),[r,i]=g(void 0),l=j(()=>a`<${sa} task=${t} />`,[t]),c=s?.attempts.toReversed()??[],[u,...p]=c;if(!u)return null;let d=r??u.number,m=b=>C(b.currentTarget,()=>W(`Stopped ${h(t.id)}`,"stop_run",{task_id:t.id,attempt:u.number,force:!0},{final:!0})),f=t.status==="in_progress"&&t.started_at===u.started_at,$=b=>a`<${Ac}
      key=${b.number}
      id=${t.id}
      attempt=${b}
      job=${n?.attempt===b.number?n:void 0}
      open=${b.number===d}
      toggle=${()=>i(b.number===d?0:b.number)}
    />`;return a`<${Q}
      title="Attempts"
      count=${c.length}
      tool=${S.value&&f&&a`<button class="button" onClick=${m}>Stop</button>`}
    >
      <ul>
        ${$(u)}
        ${S.value&&a`<li class="run"><${ua} id=${t.id} job=${f?n:void 0} /></li>`}
        ${p.map($)}
      </ul> <//
    >${l}`}var pa=200,Mc=700,ma=({safe:t,text:e})=>t?a`<div class="markdown" dangerouslySetInnerHTML=${{__html:t}}></div>`:a`<p class="plain-text">${e}</p>`,Lc=({detail:t})=>t?.task.notice&&a`<p class="faint">${t.task.notice}</p>`;function Ic({task:t}){let e=(s,r)=>a`<button
      class="tag clip"
      title=${`Filter by this ${s}`}
      onClick=${()=>Ie(s,r)}
    >
      ${r}
    </button>`,o=s=>s&&a`<${B} time=${s} />`,n=Object.entries({Owner:t.owner&&a`<${Z} name=${t.owner} />`,Priority:a`${Tt[t.priority]} <span class="faint">P${t.priority}</span>`,Parent:t.parent&&a`<${q} id=${t.parent} />`,Labels:t.labels?.length&&t.labels.map(s=>e("label",s)),Phase:t.phase&&e("phase",t.phase),"Not before":t.not_before&&nt(t.not_before),Created:o(t.created_at),Started:o(t.started_at),"Lease ends":t.lease_expires_at&&nt(t.lease_expires_at),"Kept work":t.work?.place&&a`<span class="plain-text">${t.work.place}</span>`,Completed:o(t.completed_at)}).filter(([,s])=>s);return a`<dl class="properties">
    ${n.map(([s,r])=>a`<dt>${s}</dt>
          <dd>${r}</dd>`)}
  </dl>`}function Cn({task:t,detail:e,field:o,title:n=gt(o)}){let[s,r]=g(!1),i=(e?.task??t)[o];if(!i)return null;let l=!s&&i.length>Mc;return a`<${Q} title=${n}>
    <div class=${l?"folded":""} onFocusIn=${()=>r(!0)}>
      <${ma} safe=${e?.html[o]} text=${i} />
    </div>
    ${l&&a`<button class="button quiet unfold" onClick=${()=>r(!0)}>Show all</button>`}
  <//>`}function Dc({id:t}){let e=`note/${t}`,{field:o,isEmpty:n,send:s}=Jt(e),r=l=>Be(t,l,e);return a`<form class="note-form" onSubmit=${l=>{l.preventDefault(),C(l.currentTarget,()=>s(r))}} onKeyDown=${jt}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      ...${o}
    />
    ${!n&&a`<button class="button primary">Add note</button>`}
  </form>`}function Nc({task:t,detail:e}){let o=(e?.task??t).notes??[],n=S.value&&!t.gone&&t.state!=="invalid";return!o.length&&!n?null:a`<${Q} title="Notes" count=${o.length}>
    ${o.map((s,r)=>a`<article class="note">
          <div class="row">
            <${Z}
              name=${s.author||"unknown"}
            />${s.time?a`<${B} time=${s.time} />`:null}
          </div>
          <${ma} safe=${e?.html.notes[r]} text=${s.text} />
        </article>`)}
    ${n&&a`<${Dc} key="form" id=${t.id} />`}
  <//>`}function Pc({task:t,detail:e}){let o=Object.entries((e?.task??t).metadata??{});return o.length?a`<${Q} title="Metadata">
    <dl class="properties">
      ${o.map(([n,s])=>a`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof s=="string"?s:JSON.stringify(s)}
            </dd>`)}
    </dl>
  <//>`:null}function Fc({task:t}){let{data:e}=O(()=>Bt({task_id:t.id,limit:pa}),[t]);if(!e?.entries.length)return null;let o=({position:n,time:s,actor:r,verb:i,detail:l})=>a`<li key=${n} class="history-row">
      <span><b>${r}</b> ${i} this${l&&`: ${Gt(l)}`}</span
      ><${B} time=${s} />
    </li>`;return a`<${Q} title="History">
    <${U} items=${e.entries.toReversed()} each=${o} />
    ${e.more&&a`<p class="faint">These are the latest ${pa} changes.</p>`}
  <//>`}function qc({task:t,detail:e}){if(!t.request)return null;let{kind:o,asked_at:n}=t.request,s=e?.task.request?.asked_at===n?e:void 0,r=s?.task.request;return o!=="review"?a`<${zr} task=${t} whole=${r} />`:a`<${aa} key=${n} task=${t} whole=${r}>
    <${Cn} field="result" title="Summary" task=${t} detail=${s} />
  <//>`}var fa=[qc,sr,Lc,da,Ic,Es,ar,t=>t.task.request?.kind!=="review"&&a`<${Cn} field="result" ...${t} />`,t=>a`<${Cn} field="description" ...${t} />`,ir,lr,cr,Nc,Pc,Fc];var jc=400,$a=["Abandon","Delete"],Bc=["Approve","Send back"],xo=()=>L([]);function ha({chosen:t}){let e=t.length>1,o=t[0]?.request?.kind==="review"?[...$a,...Bc]:$a,n=S.value?He(t).filter(({action:s})=>e||!o.includes(s.label)):[];return a`<div class="side-actions row wrap">
    ${n.map(({action:s,ids:r})=>a`<button
          key=${s.label}
          class="button"
          title=${s.key&&`${s.label} (${s.key})`}
          onClick=${rt(i=>qt(s,r,i))}
        >
          ${s.label}${e&&a` <span class="faint">${r.length}</span>`}
        </button>`)}
  </div>`}function ba(){return a`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:e})=>st({title:"Task actions",anchor:e,choices:()=>te(ge(),{anchor:e})})}
  >
    <${x} name="more" />
  </button>`}function Uc({task:t}){let e=ut.value?`?at=${ue.value}`:"",o=`${Y(_.store??"")}/tasks/${encodeURIComponent(t.id)}/detail${e}`,n=!t.gone&&t.state!=="invalid",{data:s,error:r}=O(async()=>n?xt(o):void 0,[Dt.value],jc),i=()=>Ke(t.id),l=de.value==="attention"&&a`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${xo}>
      <${x} name="left" />
    </button>`;return a`<${Et}
    label="Task"
    heading=${a`${l}<span class="id">${h(t.id)}</span><${Rt} task=${t} />`}
    tools=${a`${S.value&&n&&a`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${i}><${x} name="edit" /></button>`}<${ba} />`}
    close=${xo}
  >
    <h2 class="side-title">${N(t.subject)}</h2>
    <${ha} chosen=${[t]} />
    ${r&&!s&&a`<p class="form-error" role="alert">${r.message}</p>`}
    ${fa.map(c=>a`<${c} task=${t} detail=${n?s:void 0} />`)}
  <//>`}var Wc=()=>a`<${Et}
    label="Selection"
    heading=${a`<h2>${We(E.value)} selected</h2>`}
    tools=${a`<${ba} />`}
    close=${xo}
  >
    <${ha} chosen=${At()} />
    <${U}
      first=${20}
      items=${E.value}
      each=${t=>a`<li key=${t}><${q} id=${t} /></li>`}
    />
  <//>`,Hc=({id:t})=>a`<${Et} label="Task" heading=${a`<span class="id">${h(t)}</span>`} close=${xo}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${ut.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function Kc(){let[t,...e]=E.value;if(e.length)return a`<${Wc} />`;let o=_t(t);return o?a`<${Uc} key=${t} task=${o} />`:a`<${Hc} id=${t} />`}var Gc={running:["Running","in_progress"],paused:["Paused","held"],finishing:["Finishing up","completed"]},wa={pause:{leadsTo:"paused",words:"Asked to pause"},resume:{leadsTo:"running",words:"Asked to resume"},finish:{leadsTo:"finishing",words:"Asked to finish up"}},Yc=1e4,oe=J({});function Vc(t,{action:e,jobs:o,time:n}){return(e==="jobs"?t.job_count===o:t.state===wa[e].leadsTo)||t.seen_at>n+Yc}function va(){let t=Object.entries(oe.peek()).filter(([e,o])=>{let n=zt.peek()?.find(s=>s.id===e);return n&&!Vc(n,o)});oe.value=Object.fromEntries(t)}zt.subscribe(va);var ka=({id:t},e,o,n)=>C(e,async()=>{let{result:s}=await Pt("control_runner",{runner:t,action:o,jobs:n});oe.value={...oe.value,[t]:s},va()}),zc=({action:t,jobs:e=0})=>t==="jobs"?`Asked for ${v(e,"job")}`:wa[t].words;function Jc({cost_usd:t,tokens:e,unpriced:o,budget_usd:n}){return[t===void 0?"Cost unknown":`${me(t)} spent`,t!==void 0&&o&&`${v(o,"attempt")} of unknown cost`,e!==void 0&&v(e,"token"),n&&`budget ${me(n)}`].filter(Boolean).join(" \xB7 ")}function Xc({runner:t}){let e=oe.value[t.id]?.jobs,o=Array.from({length:t.max_job_count},(s,r)=>r+1),n=({currentTarget:s})=>ka(t,s,"jobs",Number(s.value));return a`<label class="row job-count">
    Jobs at once
    <select class="button" value=${e??t.job_count} onChange=${n}>
      ${o.map(s=>a`<option value=${s}>${s}</option>`)}
    </select>
  </label>`}function Zc({runner:t}){let e=(n,s,r,i)=>a`<button
      key=${n}
      class="button"
      title=${r}
      disabled=${i}
      onClick=${rt(l=>ka(t,l,n))}
    >
      ${s}
    </button>`,{state:o}=t;return a`<div class="row wrap runner-controls">
    ${o==="running"?e("pause","Pause","Start no more tasks for now. Running ones go on."):e("resume","Resume","Start tasks again")}
    ${e("finish","Finish up","End once the running tasks have",o==="finishing")}
    <span class="spacer"></span>
    ${t.max_job_count>1&&a`<${Xc} runner=${t} />`}
  </div>`}var ga=({label:t,runner:{jobs:e,seen_at:o},ids:n})=>a`<ol class="short-list" aria-label=${t}>
    ${n.map(s=>{let r=e.find(({task_id:i})=>i===s);return a`<li key=${s} class="runner-job">
        <${q} id=${s} />${r&&a`<${Ne} job=${{...r,seen_at:o}} />`}
      </li>`})}
  </ol>`;function Qc({runner:t}){let{agent:e,host:o,jobs:n,merge_queue:s}=t,[r,i]=Gc[t.state],l=oe.value[t.id],c=n.map(u=>u.task_id).filter(u=>!s.includes(u));return a`<section class="section runner" aria-label=${`Runner ${e}`}>
    <div class="row">
      <b class="clip" title=${t.id}>${e}</b><span class="spacer"></span>
      <span class="state" role="status" data-look=${l?"blocked":i}>
        ${l?`${zc(l)}\u2026`:a`<${P} look=${i} />${r}`}
      </span>
    </div>
    <p class="runner-facts">
      On ${o}, started <${B} time=${t.started_at} />
      ${t.label&&`, for tasks labelled ${t.label}`}
    </p>
    ${S.value&&a`<${Zc} runner=${t} />`}
    <p class="runner-facts">${Jc(t)}</p>
    ${t.why&&a`<p class="callout plain-text" data-look=${i}>${t.why}</p>`}
    <h3>Jobs <span class="faint">${n.length} of ${t.job_count}</span></h3>
    <${ga} label="Jobs" runner=${t} ids=${c} />
    ${s.length>0&&a`<h3>Merge queue <span class="faint">${s.length}</span></h3>
        <${ga} label="Merge queue" runner=${t} ids=${s} />`}
  </section>`}function tu(){let{ready:t=0,approved:e=0}=fs()??{},o=[t>0&&`${v(t,"task")} can start.`,e>0&&`The work of ${v(e,"task")} is approved, and not merged yet.`];return a`<div class="blank">
    <h2>No runner is at work</h2>
    <p>${o.filter(Boolean).join(" ")||"A runner starts an agent on each ready task."}</p>
    ${Ae&&a`<p>To start one, run this in your project’s folder:</p>
        <pre class="runner-command"><code>${_.command} run --agent claude</code></pre>`}
  </div>`}function eu(){let t=zt.value,e=bt.value==="live"?"":"They show again once the server answers.";return a`<${Et}
    label="Runners"
    heading=${a`<h2>Runners</h2>`}
    close=${()=>K({side:null})}
  >
    ${!t&&a`<p class="faint">${e}</p>`}
    ${t?.length===0&&a`<${tu} />`}
    ${t?.map(o=>a`<${Qc} key=${o.id} runner=${o} />`)}
  <//>`}var ou="spec-kit, Kiro, OpenSpec, Beads, Task Master, Backlog.md, Ralph, superpowers and Cursor",nu=`- [x] T1 Design the page
- [ ] T2 Build it (depends on T1)
- [ ] T3 Ship it (after T2)`,_e=J(!1),To=J(null);async function On(t,e=()=>({})){_e.value=!0,To.value=null;try{let{result:o}=await jn(`/home/${t}`,await e());location.assign(Y(o.store))}catch(o){if(!(o instanceof V))throw o;To.value={way:t,message:o.message}}finally{_e.value=!1}}var xa=t=>On("plan",()=>{if(t.length===1)return zo(t[0]);throw new V({code:"invalid_arguments",message:"Drop one file at a time."})});function su(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.length&&xa(t.files),t.click()}function Ta({plan:t}){let e=o=>{o.dataTransfer?.types.includes("Files")&&(o.preventDefault(),o.stopPropagation(),document.documentElement.classList.toggle("dropping",o.type==="dragover"),o.type==="drop"&&xa(o.dataTransfer.files))};return t?{onDragOver:e,onDragLeave:e,onDrop:e}:{}}var ru=t=>t?.scrollIntoView({block:"nearest"}),_a=({way:t})=>To.value?.way===t&&a`<p class="form-error" role="alert" ref=${ru}>${To.value.message}</p>`;function au(){let[t,e]=g("");return a`<form class="store plan-form" onSubmit=${n=>{n.preventDefault(),On("plan",()=>({content:t}))}}>
    <h3>Drop or paste a plan</h3>
    <label class="field">
      A Markdown checklist, a CSV table, or a file from any of these tools
      <textarea
        aria-label="Text of the plan"
        spellcheck=${!1}
        placeholder=${nu}
        value=${t}
        onInput=${n=>e(n.currentTarget.value)}
      ></textarea>
    </label>
    <${_a} way="plan" />
    <div class="row">
      <button class="button primary" disabled=${_e.value||!t.trim()}>
        Show the plan
      </button>
      <button type="button" class="button" disabled=${_e.value} onClick=${su}>
        Choose a file…
      </button>
    </div>
  </form>`}var ya=({way:t,title:e,action:o,children:n})=>a`<div class="store offer">
    <h3>${e}</h3>
    <p class="faint">${n}</p>
    <${_a} way=${t} />
    <button class="button" disabled=${_e.value} onClick=${()=>On(t)}>${o}</button>
  </div>`,Sa=({title:t,command:e,children:o})=>a`<div>
    <h3>${t}</h3>
    <p class="faint">${o}</p>
    <pre><code>${e}</code></pre>
  </div>`;function Ca({offers:t,first:e,awaitsLists:o}){if(!t.demo){let n=_.read_only?"This server only reads.":"An administrator can add one.";return e&&a`<section class="first">
        <h2>Nothing to show yet</h2>
        <p class="lead">Plans and stores appear here as soon as you can view one. ${n}</p>
      </section>`}return a`<section class=${e?"first":""} aria-label="Ways to begin">
    <h2>${e?"See your plan as a live graph":"Add another"}</h2>
    <p class="lead">
      ${e&&"None has been found here yet. "}Plans from ${ou} appear by themselves.
    </p>
    <div class="ways">
      ${t.plan&&a`<${au} />`}
      <${ya} way="demo" title="Look around first" action="Open the demo">
        Watch simulated agents work through a sample plan.
      <//>
      ${t.store_in&&a`<${ya} way="store" title="Begin with no tasks" action="Start a store">
          Makes a task folder in <b>${t.store_in}</b>, for you and your agents to fill.
        <//>`}
    </div>
    <div class="advice">
      <${Sa} title="See another project" command=${`${_.command} serve --port 0`}>
        Run this in its folder. It opens beside this page.
      <//>
      ${o&&a`<${Sa}
          title="See Claude Code’s tasks"
          command="CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude"
        >
          It keeps a list only when started like this. The list then appears here.
        <//>`}
    </div>
  </section>`}var iu=5;function lu({item:t,source:e,refresh:o}){let{task:n}=t,s=`${Y(e.name)}/tasks/${encodeURIComponent(n.id)}?side=attention`,r=n.request?a`<${vo}
        task=${n}
        full=${n}
        store=${e.name}
        open=${{href:s}}
        mayDecide=${e.can_edit}
        decided=${o}
      />`:a`<p class="plain-text">${N(fo(n)??"")}</p>`;return a`<${$o} task=${n} item=${t} where=${e.title} open=${{href:s}}
    >${r}<//
  >`}function Oa({inbox:{items:t,stores:e},refresh:o}){let n=new Map(t.map(p=>[`${p.store}/${p.item.task.id}`,p])),{order:s,container:r}=ho([...n.keys()]);if(!e.length)return null;let i=e.reduce((p,d)=>p+d.total,0),l=s.slice(0,iu).flatMap(p=>n.get(p)??[]),c=l.map(({store:p,item:d})=>{let[m,f]=[`${p}/${d.task.id}`,e.find(({name:$})=>$===p)];return a`<${lu} key=${m} item=${d} source=${f} refresh=${o} />`}),u=e.map(({name:p,title:d,total:m})=>{let f=m-l.filter(({store:b})=>b===p).length,$=`${Y(p)}?side=attention`;return f>0&&a`<a class="button" href=${$}
        ><span class="clip">${k(f)} more in ${d}</span></a
      >`});return a`<section class="home-inbox" aria-label="Needs attention">
    <h2>Needs attention <span class="faint">${k(i)}</span></h2>
    <ul class="short-list inbox" ...${r}>
      ${c}
    </ul>
    ${i>l.length&&a`<div class="row wrap">${u}</div>`}
  </section>`}var cu=2e3,Rn=4,_o=48,uu={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},Ea=J(_.home),Aa=new URLSearchParams,[du,Ra]=[0,0];async function En(){let t=++du;try{let e=await ts(`/home?${Aa}`);t>Ra&&([Ra,Ea.value]=[t,e]),bt.value="live"}catch(e){if(!(e instanceof V))throw e;bt.value=e.details.status===401?"signed-out":"lost"}}var Ma=(t,e)=>()=>(Aa.set(t.id,String(e)),En());function pu({names:t,busy:e}){let o=e?"An unnamed agent is working":"Nobody is working";if(!t.length)return a`<span class="faint">${o}</span>`;let n=t.length-Rn;return a`<span class="avatars"
      >${t.slice(0,Rn).map(s=>a`<${Cs} name=${s} />`)}</span
    >
    <span class="clip"
      >${t.slice(0,Rn).join(", ")}${n>0&&` and ${n} more`}</span
    >`}function mu({counts:t,look:e}){let[o,n]=[Ht(t,e),Gn(e)];if(!o)return null;let s=n?Ht(t,n):0;return a`<span class="row" data-count=${e}>
    <${P} look=${e} /><b>${k(o)}</b>${re(e,o)}
    ${n&&s>0&&` (${k(s)} ${re(n,s)})`}
  </span>`}var fu=({store:{name:t,title:e,unreadable:o}})=>a`<li>
    <a class="store" href=${Y(t)}>
      <div class="row">
        <h3 class="clip">${e}</h3>
        <span class="spacer"></span>
        <${P} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function $u({store:t,tagged:e}){if(t.unreadable)return a`<${fu} store=${t} />`;let{name:o,title:n,layout:s,counts:r,working:i,updated_at:l,problems:c,plan:u}=t,p=!u&&e&&uu[s];return a`<li>
    <a class="store" href=${Y(o)}>
      <div class="row">
        <h3 class="clip" title=${n}>${n}</h3>
        ${p&&a`<span class="tag">${p}</span>`}
        <span class="spacer"></span>
        <span class="faint">${v(Oe(r),"task")}</span>
      </div>
      <${Os} counts=${r} />
      <div class="store-counts">
        ${Kn.map(d=>a`<${mu} counts=${r} look=${d} />`)}
        ${c>0&&a`<span class="row"><${P} look="invalid" /><b>${v(c,"problem")}</b></span>`}
      </div>
      <div class="row">
        ${u?a`<span class="clip faint" title=${u.file}>${`${u.archived?"Archived ":""}${u.tool} plan`}</span>`:a`<${pu} names=${i} busy=${se(r)>0} />`}
        <span class="spacer"></span>
        ${l?a`<${B} time=${l} />`:null}
      </div>
    </a>
  </li>`}function La({section:t}){let{kind:e,stores:o,total:n}=t,s=n-o.length,r=s>_o?`${_o} of ${k(s)}`:s;return a`<ul class="stores">
      ${o.map(i=>a`<${$u} key=${i.name} store=${i} tagged=${e!=="lists"} />`)}
    </ul>
    ${s>0&&a`<button class="button unfold quiet" onClick=${Ma(t,o.length+_o)}>Show ${r} more</button>`}`}function hu({section:t}){let e=t.stores.length>0;return a`<section class="finished" aria-label=${`Finished in ${t.title}`}>
    <button
      class="button unfold quiet"
      aria-expanded=${e}
      onClick=${Ma(t,e?0:_o)}
    >
      <${x} name=${e?"down":"right"} />${k(t.total)} finished or archived
    </button>
    ${e&&a`<${La} section=${t} />`}
  </section>`}function bu({section:t}){return t.kind==="finished"?a`<${hu} section=${t} />`:a`<section aria-label=${t.title}>
    <h2>${t.title}</h2>
    ${t.total?a`<${La} section=${t} />`:a`<p class="faint">No plan here has work left.</p>`}
  </section>`}function gu(){ft(cu,En);let{sections:t,offers:e,watches_lists:o,inbox:n}=Ea.value,s=o&&!t.some(({kind:r})=>r==="lists");return a`<main class="home" ...${Ta(e)}>
    <div>
      <${Oa} key="inbox" inbox=${n} refresh=${En} />
      ${t.map(r=>a`<${bu} key=${r.id} section=${r} />`)}
      <${Ca} key="begin" offers=${e} first=${!t.length} awaitsLists=${s} />
    </div>
  </main>`}function wu({entry:{position:t,time:e,actor:o,verb:n,detail:s,id:r,subject:i,count:l,undone:c}}){let u=({currentTarget:p})=>C(p,()=>Ue(d=>W(`Undid a change to ${h(r)}`,"undo",{position:t,take_from:d})));return a`<li class="activity-entry" data-position=${t}>
    <${Z} name=${o} /><span class="verb">${n}</span>
    <${q} id=${r} subject=${i} />
    <span class="faint clip detail"
      >${[l>1&&`and ${v(l-1,"more task")}`,Gt(s)].filter(Boolean).join(" \xB7 ")}</span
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
  </li>`}function Ia({history:{entries:t,more:e,loading:o,error:n,loadEarlier:s},passes:r}){let i=t.filter(c=>[c,...c.steps].some(({id:u})=>r(u))).reverse(),l=c=>a`<${wu} key=${c.position} entry=${c} />`;return a`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${e&&a`<button class="button quiet" onClick=${s}>Load earlier history</button>`}
      <button class="button" onClick=${Xe}><${x} name="history" />Replay</button>
    </div>
    ${i.length?a`<div class="activity"><${U} first=${60} items=${i} each=${l} /></div>`:a`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var An="No owner";function vu(t,e){let o=new Map(Array.from(e,([s,{owner:r}])=>[s,r])),n=t.flatMap(({time:s,steps:r})=>r.map(i=>({...i,time:s})));for(let s of n.toReversed())s.owner??=o.get(s.id)||An,s.former_owner!==void 0&&o.set(s.id,s.former_owner);return n}function ku(t,e){let o=[],n=new Map;for(let{id:s,subject:r,status:i,owner:l,created:c,time:u}of vu(t,e)){let p=n.get(s);if(p&&!i&&p.owner===An&&(p.owner=l),!i&&(!p||p.owner===l))continue;p&&Object.assign(p,{end:u,outcome:i??"pending"}),n.delete(s);let d={id:s,subject:r,owner:l,start:u};!i||i==="in_progress"?(n.set(s,{...d,end:1/0,outcome:"in_progress"}),o.push(n.get(s))):!p&&!c&&["completed","failed","aborted"].includes(i)&&o.push({...d,start:Math.min(u,e.get(s)?.started_at??u),end:u,outcome:i})}return o}function yu({id:t,subject:e,owner:o,status:n,started_at:s,completed_at:r,updated_at:i}){let l=n==="in_progress",c=l?1/0:r??i,u=s??(l?i:o&&n==="completed"?c:0);return u&&c?[{id:t,subject:e,owner:o??An,start:u,end:c,outcome:n}]:[]}function Da(t,e){let o=ku(t,e),n=new Set(o.map(({id:r})=>r));return[...[...e.values()].flatMap(r=>n.has(r.id)?[]:yu(r)),...o].sort((r,i)=>r.start-i.start)}function Na(t,e){let o=new Map;for(let s of t){let r=o.get(s.owner)??[],i=r.find(l=>l[l.length-1].end<=s.start);i||r.length===8?(i??r[7]).push(s):r.push([s]),o.set(s.owner,r)}let n=new Set(t.filter(({end:s})=>s>e-36e5).map(({owner:s})=>s));return[...o].sort(([s],[r])=>+n.has(r)-+n.has(s)||s.localeCompare(r,[],{numeric:!0}))}var Ln={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},Mn=1500,Pa=1e4,Fa=110,ja=Le("range"),ne=(t,{start:e,end:o})=>100*(Math.min(Math.max(t,e),o)-e)/(o-e);function Ba(t){let e=ja.value??"";if(Object.hasOwn(Ln,e))return{start:t-Ln[e],end:t};let[o,n]=e.split("-").map(Number);return 0<o&&o<n&&n<2*t?{start:o,end:n}:void 0}function Su({start:t,end:e}){let[o,n]=g(null),s=({clientX:u,currentTarget:p})=>{let{left:d,width:m}=p.getBoundingClientRect();return Math.round(t+(e-t)*Math.min(1,Math.max(0,(u-d)/m)))},[r,i]=o?.toSorted((u,p)=>u-p)??[],l={onPointerDown(u){u.currentTarget.setPointerCapture(u.pointerId),n([s(u),s(u)])},onPointerMove:u=>{o&&n([o[0],s(u)])},onLostPointerCapture(){i-r>Math.max(1e3,(e-t)/200)&&K({range:`${r}-${i}`}),n(null)}},c=o&&{left:`${ne(r,{start:t,end:e})}%`,right:`${100-ne(i,{start:t,end:e})}%`};return{handlers:l,place:c}}function xu(t,e){let o=Ba(e);if(o)return o;let n=Math.min(e,Math.max(...t.map(r=>r.end))),s=Math.max(n-t[0].start,Pa)/100;return{start:Math.min(t[0].start,n-Pa)-s,end:n+s}}function Tu({span:t,period:e,now:o,width:n}){let{id:s,subject:r,start:i,end:l}=t,c=l===1/0&&Me().get(s)?.stale?"stale":t.outcome,[u,p]=[ne(i,e),ne(Math.min(l,o),e)],d=c in et?c:"abandoned",m=c in et?et[d].word:c==="pending"?"Released":"Removed",f=`${h(s)} ${pt(r)}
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
  </a>`}function _u({spans:t,now:e}){let{ref:o,width:n}=Vt(),s=xu(t,e),r=Su(s),{step:i,times:l}=ro(s.start,s.end,n/Fa),c=l.filter(d=>(100-ne(d,s))*n/100>Fa/2),u=d=>({left:`${ne(d,s)}%`}),p=d=>a`<${Tu}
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
        ${c.map(d=>a`<span style=${u(d)}>${Ut(d,i)}</span>`)}
      </div>
    </div>
    ${Na(t,e).map(([d,m])=>a`<div class="lane" key=${d} role="group" aria-label=${d}>
          <${Z} name=${d} />
          <div class="track">
            ${c.map(f=>a`<i style=${u(f)}></i>`)}${m.map(f=>a`<div class="bars">${f.map(p)}</div>`)}
          </div>
        </div>`)}
  </div>`}var Cu=()=>a`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(Ln),null].map(t=>a`<button
          class="button quiet"
          aria-pressed=${ja.value===t}
          onClick=${()=>K({range:t})}
        >
          ${t??"All"}
        </button>`)}
  </div>`;function qa(t){let e=Me().get(t);return!D.value||!!(e&&D.value(e))}function Ou(){let t=Je(),[,e]=g(0);ft(1e3,()=>e(i=>i+1));let o=Date.now(),n=j(()=>Da(t.entries,Me()),[t.entries]),s=Ba(o)??{start:0,end:1/0},r=n.filter(({id:i,start:l,end:c})=>c>=s.start&&l<=s.end&&qa(i));return a`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${r.length>Mn&&a`<span class="faint">The latest ${k(Mn)} of ${k(r.length)}</span>`}
        <span class="spacer"></span><${Cu} />
      </div>
      ${r.length?a`<${_u} spans=${r.slice(-Mn)} now=${o} />`:a`<p class="nothing">
              ${t.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${Ia} history=${t} passes=${qa} />
  </div>`}Sr();wr();Ns();br();nr();document.documentElement.dataset.ready="";export{lc as Attention,zl as AwayBanner,Il as Board,gu as Home,xl as Insights,Kc as Panel,Ci as Replay,eu as Runners,Ul as Table,Ou as Timeline,wt as rewire,Ni as runCommand,Ki as saveGraph};
