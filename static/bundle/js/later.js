/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as pe,$a as We,A as Qn,Aa as D,Ab as Wo,B as nt,Ba as $s,Bb as Ls,C as ts,Ca as Fe,Cb as Is,D as Gt,Da as qe,Db as Uo,E as Me,Ea as hs,Eb as Ho,F as ie,Fa as x,Fb as Ge,G as es,Ga as P,Gb as Ds,H as os,Ha as bs,Hb as Ko,I as le,Ia as gs,Ib as Ns,J as ht,Ja as ws,Jb as Ye,K as Le,Ka as vs,Kb as Ps,L as xt,La as je,Lb as Pt,M as ns,Ma as Be,Mb as Go,N as Ie,Na as st,Nb as be,O as ss,Oa as v,P as rs,Pa as g,Pb as W,Q as Fo,Qa as gt,Qb as Fs,Ra as ft,Rb as X,S as as,Sa as ks,Sb as Ot,T as bt,Ta as rt,Tb as F,Ua as h,Ub as U,V as ce,Va as Vt,Vb as it,W as Dt,Wa as he,Wb as Et,X as ue,Xa as zt,Xb as Z,Y as de,Ya as pt,Yb as qs,Z as is,Za as ys,Zb as js,_a as _t,_b as Bs,aa as at,ab as R,b as k,ba as me,bb as Jt,c as et,ca as De,cb as Ss,d as St,da as S,db as Nt,e as K,ea as Y,eb as Xt,f as q,fa as Ne,fb as xs,g as Gn,ga as Tt,gb as Ts,h as Yn,ha as ls,hb as Ue,i as G,ia as cs,ib as _s,ja as qo,jb as Cs,k as Vn,ka as us,kb as Rs,lb as jo,m as _,ma as ds,mb as Os,n as zn,na as Pe,nb as Bo,o as ut,oa as Yt,ob as Es,p as Kt,pa as E,q as j,qa as fe,qb as Ct,r as mt,ra as $e,rb as As,s as Jn,sa as V,sb as J,t as B,ta as L,tb as He,u as a,ua as ps,ub as Rt,v as N,va as dt,vb as Ke,w as ot,wa as ms,wb as C,x as Ae,xa as fs,xb as $t,y as Xn,yb as Ms,z as Zn,zb as Zt}from"./chunk.js";var Yo=100,ai=150;async function ii(t){let e=t.trim(),o=e&&await B("list_tasks",{search:e,limit:Yo});return{text:t,ids:(o.tasks??[]).map(({id:n})=>n)}}var Vo=({keys:t})=>a`<span class="keys">${t.split(" ").map(e=>a`<kbd>${e}</kbd>`)}</span>`,li=({choice:{label:t,hint:e,key:o,look:n,checked:s}})=>a`${s!==void 0&&a`<span class="tick" data-checked=${s}><${x} name="check" /></span>`}
    ${n&&a`<${P} look=${n} />`}<span class="clip" dir="auto"
      >${N(t)}</span
    ><span class="spacer"></span>
    ${e&&a`<span class="faint">${e}</span>`}${o&&a`<${Vo} keys=${o} />`}`;function ci({title:t,choices:e,placeholder:o,searches:n,close:s}){let[r,i]=k(""),[l,c]=k(0),u=K(null),{data:p}=R(()=>ii(n?r:""),[r],ai),d=e(r,p?.text===r?p.ids:[]).slice(0,Yo),m=Math.min(l,d.length-1);St(()=>{u.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[m,r]);let f=T=>T.checked===void 0?s(T):T.run(),$=T=>{let I={ArrowDown:1,ArrowUp:-1}[T.key];if(I)c((m+I+d.length)%d.length||0);else if(T.key==="Enter"&&d[m]&&!T.isComposing)f(d[m]);else return;T.preventDefault()},b=({currentTarget:T})=>{i(T.value),c(0)},w={autofocus:!0,"aria-activedescendant":d.length?`choice-${m}`:null};return a`<div class="picker" onKeyDown=${$}>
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
              <${li} choice=${T} />
            </div>`)}
    </div>
    ${!d.length&&a`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function Q(t){await(await Ct(ci,t))?.run()}function Qt(t,e){let o=e.toLowerCase().split(/\s+/);return t.filter(({group:n="",label:s})=>o.every(r=>`${n} ${s}`.toLowerCase().includes(r)))}function zo(t,e,o,n=[]){let[s,r]=[ss(t),t.trim().replace(/^#/,"")],i=c=>c.id===r?-1:+ht(c),l=[...Y().values()].filter(s).sort((c,u)=>i(c)-i(u));return[...new Set([...l,...e.flatMap(c=>Y().get(c)??[])])].filter(c=>!n.includes(c.id)).slice(0,Yo).map(c=>({label:c.subject,hint:h(c.id),look:nt(c),run:()=>o(c)}))}var ge=({title:t,anchor:e,except:o},n)=>Q({title:t,anchor:e,placeholder:`${t}\u2026`,searches:!0,choices:(s,r)=>zo(s,r,n,o)});var ui=100,di=["update_task","run_batch"],Ft=[],Jo=t=>Ft=Ft.filter(e=>e!==t);async function H(t,e,o,{source:n,store:s,final:r,remarks:i}={}){let l={summary:t,store:s,final:r,reply:Pt(e,o,{source:n,store:s})};if(Ft.at(-1)?.reply===l.reply)return(await l.reply).result;Ft=[...Ft.slice(1-ui),l];let{result:c,position:u}=await l.reply.catch(f=>{throw Jo(l),f});u||Jo(l);let p=!u&&di.includes(e),d=new Set([`${t}.`,...i?.(c)??[]].filter(Boolean)),m={label:"Undo",run:()=>C(null,()=>Us(l))};return J(p?"Nothing changed: it was already so.":[...d].join(" "),u&&!r?m:null),c}var te=({notice:t})=>[t],Ve=(t,e,o)=>H(`Added a note to ${h(t)}`,"update_task",{task_id:t,note:e},{source:o,remarks:te}),wt=(t,e,o)=>H(`${h(t)} ${o?"now waits":"no longer waits"} for ${h(e)}`,"update_task",{task_id:t,[o?"add_blocked_by":"remove_blocked_by"]:[e]});async function ze(t,e){try{await t(e)}catch(o){if(!(o instanceof j&&o.details.owners))throw o;Rt(o.message,void 0,{label:"Undo anyway",run:()=>C(null,()=>ze(t,o.details.owners))})}}async function Ws(){let t=Ft.at(-1);t?await Us(t):J("Nothing to undo here. The timeline can undo earlier changes.")}async function Us(t){Jo(t);let e=(await t.reply.catch(()=>null))?.position;if(e){if(t.final)return J(`That cannot be undone: ${t.summary}.`);await ze(async o=>{await Pt("undo",{position:e,take_from:o},{store:t.store}).catch(n=>{throw n.code==="unreachable"&&Ft.push(t),n}),J(`Undone: ${t.summary}.`)})}}var Hs=10,tt={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task"},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",args:{claim_first:!0}},release:{label:"Release",done:"Released",key:"U",operation:"release_task"},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"}},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task"},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0}},approve:{label:"Approve",done:"Approved",operation:"approve_work",decides:!0},send_back:{label:"Send back",done:"Sent back",operation:"request_changes",decides:!0,asks:{field:"text",hint:"What should the agent change?",required:!0}},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"}},resume:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""}},hold:{label:"Hold",done:"Held",key:"H",operation:"hold_task",asks:{field:"reason",hint:"Why must it wait?",required:!0},passesOnNotices:!0},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task"}},Je=t=>t.length===1?h(t[0]):g(t.length,"task"),pi=(t,{tasks:e,started:o})=>[...t.passesOnNotices?e.flatMap(te):[],o[0]&&`Already started from it: ${o.map(({id:n})=>h(n)).join(", ")}.`];async function Xo(t,e,o){let[n,s]=[Ke(e),t.map(({id:w})=>w)],i=t.some(({action:w})=>w!==t[0].action)?{label:"Move",done:"Moved",operation:"run_batch"}:t[0].action,{label:l,done:c,asks:u}=i,p=`${l} ${Je(s)}`,d=$t(`answer/${p}`);if(He(),(u||s.length>=Hs)&&!await As({title:p,verb:l,answer:d,...u}))return;let f=u&&d.value.trim(),$=t.map(({action:{operation:w,args:T,versions:I},id:A})=>({operation:w,task_id:A,arguments:{...T,version:I?.[A],...f&&{[u.field]:f}}}));async function b(w){s.length>=Hs&&J(`${p}\u2026`);let T=y=>pi(i,y);try{await H(`${c} ${Je(s)}`,"run_batch",{steps:$,take_from:w},{remarks:T})}catch(y){if(!(y instanceof j))throw y;let{owners:z}=y.details,lt=z&&{label:`${l} anyway`,run:()=>b(z)};return Rt(`${y.message}${s[1]?" No task was changed.":""}`,n,lt)}d.value="";let I=new Set(i===tt.delete?s:[]),A=E.peek().filter(y=>!I.has(y));I.size&&L(A,!0)}await b(o)}var qt=(t,e,o,n)=>Xo(e.map(s=>({action:t,id:s})),o,n),Xe=t=>Object.entries(tt).map(([e,o])=>{let n=t.filter(r=>Ie(r,e,_.user)),s=()=>Object.fromEntries(n.map(({id:r,version:i})=>[r,i]));return{action:o.decides?{...o,versions:s()}:o,ids:n.map(({id:r})=>r)}}).filter(({ids:e})=>e.length),Ks=t=>({label:"Set priority",done:"Set the priority of",operation:"update_task",args:{priority:t}});var Zo=t=>t.key==="Enter"&&(t.ctrlKey||t.metaKey);function Qo(t){Zo(t)&&(t.preventDefault(),t.currentTarget.requestSubmit())}var At=t=>({onKeyDown:Qo,onSubmit(e){e.preventDefault(),C(e.currentTarget,t)}});var mi="Someone else changed this task while you were editing. Choose which text to keep.",Gs=t=>B("get_task",{task_id:t}).catch(Ns);async function fi(t,e){let o=await Gs(t),n=Uo(o);if(Ko(n,e).length)return!1;let s=Ho(Ge(n,e),Ds(n,e)),r={task_id:t,version:o.version,...s};return Object.keys(s).length&&await H(`Saved ${h(t)}`,"update_task",r,{remarks:te}),!0}async function $i(t,e){let o={source:e,remarks:te};return L([(await H("Created a task","create_task",Ho(t),o)).id]),!0}var hi={priority:t=>xt[+t]??`P${t}`,not_before:t=>rt(new Date(t).getTime()),parent:t=>`${h(t)} ${pt(Y().get(t)?.subject??"")}`},bi=({field:t,theirs:e,keep:o,take:n})=>a`<div class="clash" data-look="held" data-field=${t}>
    <div class="row">
      <b>Their ${Wo[t].toLowerCase()}</b><span class="spacer"></span>
      <button type="button" class="button" onClick=${o}>Keep mine</button>
      <button type="button" class="button" onClick=${n}>Use theirs</button>
    </div>
    <p class="plain-text">${e?hi[t]?.(e)??e:"(empty)"}</p>
  </div>`;function gi({label:t,ids:e,most:o=1/0,except:n=[],set:s}){let r=({currentTarget:i})=>ge({title:t,anchor:i,except:[...e,...n]},({id:l})=>s([...e,l]));return a`<div class="field" role="group" aria-label=${t}>
    ${t}
    <div class="row wrap">
      ${e.map(i=>a`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${h(i)}`}
            onClick=${()=>s(e.filter(l=>l!==i))}
          >
            <span class="id">${h(i)}</span
            ><span class="clip" dir="auto">${Y().get(i)?.subject}</span
            ><${x} name="close" />
          </button>`)}
      ${e.length<o&&a`<button type="button" class="button" onClick=${r}><${x} name="plus" />Choose</button>`}
    </div>
  </div>`}function wi({title:t,task:e,name:o,close:n}){let{id:s}=e,r=$t(o),[i]=k(!!r.value),[l,c]=k([]),[u,p]=k(!1),{data:d}=R(async()=>s?Gs(s):e,[Tt(s??""),l]),m=()=>JSON.parse(r.value||"{}"),f=Uo(d??e),$=Ge(f,m()),b=d&&!u?Ko(f,m()):[],w=(M,O,yt=m()[M]?.from??f[M])=>{let Ht=JSON.stringify({...m(),[M]:O===yt?void 0:{from:yt,to:O}});r.value=Ht==="{}"?"":Ht},T=()=>{r.value="",n()};async function I(M){if(M.preventDefault(),!(u||b.length)){p(!0);try{await(s?fi(s,m()):$i(Ge(f,m()),o))?T():c([])}catch(O){if(!(O instanceof j))throw O;c([O.message])}finally{p(!1)}}}let A=M=>({name:M,value:$[M],autocomplete:"off",onInput:({currentTarget:O})=>w(M,O.value)}),y=(...M)=>M.filter(O=>b.includes(O)).map(O=>a`<${bi}
            key=${O}
            field=${O}
            theirs=${f[O]}
            keep=${()=>w(O,$[O],f[O])}
            take=${()=>w(O,f[O],f[O])}
          />`),z=(M,O)=>a`<${gi}
      label=${Wo[M]}
      ids=${Is($[M])}
      set=${yt=>w(M,Ls(yt))}
      ...${O}
    />`,lt=b.length?mi:l[0];return a`<form class="form editor" onSubmit=${I} onKeyDown=${Qo}>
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
          ${[...new Set([...xt.keys(),+$.priority])].map(M=>a`<option value=${M}>P${M} ${xt[M]}</option>`)}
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
      ${z("parent",{most:1,except:[s]})} ${!s&&z("blocked_by")}
    </div>
    <div>${y("priority","labels","phase","not_before","parent")}</div>
    ${lt&&a`<p class="form-error" role="alert">${lt}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${T}>
        ${r.value?"Discard":"Cancel"}
      </button>
      <button class="button primary" disabled=${b.length>0}>
        ${s?"Save":"Create task"}
      </button>
    </div>
  </form>`}async function tn(t,e,o){await Ct(wi,{title:t,task:e,name:o});let n={label:"Continue",run:()=>tn(t,e,o)};$t(o).value&&J("Your draft is kept.",n)}var we=(t={})=>tn("New task",t,`new/${JSON.stringify(t)}`),Ze=t=>tn(`Edit ${h(t)}`,{...Y().get(t),id:t,description:""},`edit/${t}`);var Mt=()=>E.value.flatMap(t=>Tt(t)??[]);function Ys(){let[t,e]=[D.peek(),new Set];Vn(()=>{let[o,n,s]=[D.value,E.value,Mt()],r=new Set(s.filter(c=>o?.(c)===!1).map(({id:c})=>c)),i=n.filter(c=>!(r.has(c)&&e.has(c))),l=n.length>1||o!==t;[t,e]=[o,new Set(n.filter(c=>!r.has(c)))],l&&i.length<n.length&&Yn(()=>L(i,!0))})}var en=(t,e)=>ge({title:"Wait for",anchor:e,except:[t.id,...t.blocked_by]},({id:o})=>C(e,()=>wt(t.id,o,!0))),on=(t,e)=>ge({title:"Block",anchor:e,except:[t.id,...t.blocks]},({id:o})=>C(e,()=>wt(o,t.id,!0))),vi=(t,e)=>Q({title:"Priority",anchor:e,choices:()=>xt.map((o,n)=>({label:o,hint:`P${n}`,run:()=>qt(Ks(n),t,e)}))}),Vs=[{id:"edit",label:"Edit",key:"E",run:({id:t})=>Ze(t)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:en},{id:"block",label:"Block another task\u2026",key:"B",run:on},{id:"subtask",label:"Add a subtask",run:({id:t})=>we({parent:t})},{id:"follow-up",label:"Add a follow-up task",run:({id:t})=>we({blocked_by:[t]})}],zs={id:"priority",label:"Set priority\u2026",key:"P"},Qe=[...Vs,zs,...Object.values(tt)],ki=t=>Vs.map(e=>({...e,run:o=>e.run(t,o)})),yi={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>J("Copied the link."))};function ve(){let t=Mt(),e=S.value?t.filter(({gone:r,state:i})=>!r&&i!=="invalid"):[],o=e.map(({id:r})=>r),n={...zs,run:r=>vi(o,r)},s=Xe(e).map(({action:r,ids:i})=>({id:r.label,label:r.label,key:r.key,run:l=>qt(r,i,l)}));return[...t.length===1?e.flatMap(ki):[],...o.length?[n]:[],...s,...t.length?[yi]:[]].filter(r=>r.when?.()??!0)}var Js=()=>globalThis.Notification?.permission==="granted",ee=()=>!!be.value&&Js();async function to(){if(ee())return void(be.value=null);be.value=null,await globalThis.Notification?.requestPermission(),Js()?be.value="on":J("This browser does not allow notifications here. Change that in its site settings.")}var nn=t=>t&&(Le(t)||t.state==="invalid")&&nt(t);function Si(t){if(!t||!ee()||at.peek()||document.hasFocus())return;let e=t.flatMap(({before:r,after:i})=>i&&nn(i)&&nn(i)!==nn(r)?[i]:[]),o=e.find(({stuck:r})=>!r)??e[0];if(!o)return;let n=e.length>1?`, and ${e.length-1} more`:"",s=new Notification(`${ot[nt(o)].word}: ${pt(o.subject)}`,{body:`${h(o.id)} in ${ce.peek()?.title}${n}`,tag:`${ce.peek()?.name}/${o.id}`});s.onclick=()=>{focus(),L([o.id])}}ls(Si);var xi=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],Xs=()=>_.store&&!at.value;async function Ti(t,e){let o=await B("export_tasks",{format:t,task_ids:e}),n=o.file_name.replace(/^[^.]*/,()=>_.store);sn(new Blob([o.content],{type:o.media_type}),n);let s=[...(o.unreadable??[]).slice(0,1),...o.omitted];J([`Exported ${g(o.tasks,"task")}.`,...s].join(" "))}function Zs(t){let e=D.value,o=e&&[...Y().values()].filter(e).map(({id:r})=>r),n=o?`Export ${g(o.length,"filtered task")} as`:"Export all tasks as",s=xi.map(([r,i,l])=>({label:i,hint:l,group:n,run:()=>C(t,()=>Ti(r,o))}));return Q({title:"Export",anchor:t,choices:()=>s})}function sn(t,e){let o=URL.createObjectURL(t);Object.assign(document.createElement("a"),{href:o,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}var eo="new",Qs="keep",er="drop",ke="match:",tr={implied:["As its tool works","Tasks also wait for the steps before them."],stated:["Only as stated","A task waits only where the text says so."],heading:["By heading","Each section waits for the one above it."],line:["By line","Each task waits for the one above it."]},rn=t=>t===eo?{anew:!0}:t?{same_as:t}:{};function or(t){let e=Object.entries(t),o=e.filter(([,n])=>n.startsWith(ke));return{match:Object.fromEntries(o.map(([n,s])=>[n,s.slice(ke.length)])),drop:e.filter(([,n])=>n===er).map(([n])=>n)}}function nr({plans:t,chosen:e,choose:o}){let n=(s,r,i)=>a`<label>
      <input type="radio" name="plan" checked=${e===s} onChange=${()=>o(s)} />
      <span>${r} <span class="faint">${i}</span></span>
    </label>`;return a`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${t.map(({id:s,name:r,place:i,present:l,time:c})=>{let u=c?`, imported ${ks(c,Date.now())}`:"";return n(s,`A later version of ${i??r}`,g(l,"task")+u)})}
    ${n(eo,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}var sr=({columns:t,chosen:e,choose:o})=>a`<fieldset class="exchange-question">
    <legend>Which column holds the subjects?</legend>
    <${ar}
      name="column"
      options=${t.map(n=>[n,n])}
      chosen=${e}
      choose=${o}
    />
  </fieldset>`,rr=({orders:t,chosen:e="implied",choose:o})=>a`<fieldset class="exchange-question">
    <legend>Order</legend>
    <${ar}
      name="order"
      options=${t.map(n=>[n,tr[n][0]])}
      chosen=${e}
      choose=${o}
    />
    <p class="faint">${tr[e][1]}</p>
  </fieldset>`,ar=({name:t,options:e,chosen:o,choose:n})=>a`<div class="exchange-options">
    ${e.map(([s,r])=>a`<label
          ><input
            type="radio"
            name=${t}
            checked=${o===s}
            onChange=${()=>n(s)}
          />${r}</label
        >`)}
  </div>`;function ir({left:t,rows:e,fates:o,decide:n}){let s=new Set(Object.values(o)),r=({task_id:l,subject:c,suggestion:u})=>{let p=e.filter(({row:m})=>o[l]===ke+m||!s.has(ke+m));p.sort((m,f)=>+(f.row===u)-+(m.row===u));let d=({currentTarget:m})=>n({...o,[l]:m.value});return a`<li key=${l}>
      <label class="field">
        <span><span class="id">${h(l)}</span> <bdi>${c}</bdi></span>
        <select value=${o[l]??Qs} onChange=${d}>
          <option value=${Qs}>Keep it</option>
          <option value=${er}>Drop it</option>
          ${p.map(({row:m,subject:f})=>a`<option key=${m} value=${ke+m}>It is now “${pt(f)}”</option>`)}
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
  </fieldset>`}var _i=16*1024*1024,jt=t=>new j({code:"invalid_arguments",message:t});async function ye(t){let e="Use `taskweb import` for it.";if(t.size>_i)throw jt(`${t.name} is over 16 MiB. ${e}`);let o=await t.arrayBuffer().catch(()=>{throw jt(`${t.name} is a folder, or cannot be read. ${e}`)});try{return{name:t.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw jt(`${t.name} is not UTF-8 text. Save it as UTF-8.`)}}function oo(t){if(t.length!==1)throw jt("Drop one file at a time.");return t[0]}function no(t){let e=Object.assign(document.createElement("input"),{type:"file"});e.onchange=()=>e.files?.[0]&&t(e.files[0]),e.click()}var Ci={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},lr=2;function an({name:t,tally:{total:e,...o}}){let n=Object.entries(o).filter(([,s])=>s).map(([s,r])=>`${v(r)} ${s==="conflicts"?"in conflict":s}`);return a`<div>
    <dt>${t}</dt>
    <dd>
      <b>${v(e)}</b
      ><span class="faint"
        >${n.map((s,r)=>a`<span>${r<n.length-1?`${s},`:s}</span>${" "}`)}</span
      >
    </dd>
  </div>`}function Ri({outcome:t,title:e,remarks:o}){let n=o.filter(r=>r.outcome===t),s=({row:r,line:i,reason:l})=>a`<li><b>${r}</b>${`${i?` (line ${i})`:""}: ${l}`}</li>`;return n.length?a`<details open=${t==="conflict"}>
    <summary>${`${e}: ${v(n.length)}`}</summary>
    <${U} items=${n} each=${s} />
  </details>`:null}function cr({kind:t,subjects:e}){let o=e.length-lr;return e.length?a`<span class="exchange-edge" data-kind=${t} title=${e.join(`
`)}>
    <span>${t==="stated"?"Waits for":"Comes after"}</span>
    ${e.slice(0,lr).map(n=>a`<q class="clip" dir="auto">${N(n)}</q>`)}
    ${o>0&&a`<span>and ${v(o)} more</span>`}
  </span>`:null}function Oi({task:t,subjects:e}){let o=t.implied_blockers??[],n=t.blocked_by.filter(r=>!o.includes(r)),s=r=>r.map(i=>e[i]??h(i));return a`<li class="exchange-task">
    <${Ot} task=${t} /><span class="clip" dir="auto">${N(t.subject)}</span>
    <${cr} kind="stated" subjects=${s(n)} />
    <${cr} kind="implied" subjects=${s(o)} />
  </li>`}var Ei=({task_id:t,subject:e,changes:o})=>a`<li class="exchange-update">
    <div class="row">
      <span class="id">${h(t)}</span
      ><span class="clip" dir="auto">${N(e)}</span>
    </div>
    <ul>
      ${o.map(n=>a`<li>${n}</li>`)}
    </ul>
  </li>`;function ur({title:t,total:e,items:o,each:n}){if(!o.length)return null;let s=e>o.length&&a`<span class="faint">, the first ${o.length} of ${v(e)}</span>`;return a`<h3>${t}${s}</h3>
    <${U} items=${o} each=${n} />`}function dr({report:t}){let{rows:e,edges:o,parents:n,remarks:s,preview:r,inherited:i,left_behind:l}=t,{updates:c=[],connected:u=[],subjects:p={}}=t,d=r.filter(({id:f})=>!c.some($=>$.task_id===f)),m=f=>a`<${Oi} task=${f} subjects=${p} />`;return a`<dl class="exchange-counts">
      <${an} name="Rows" tally=${e} />
      <${an} name="Edges" tally=${o} />
      <${an} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${i&&a`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&a`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(Ci).map(([f,$])=>a`<${Ri} outcome=${f} title=${$} remarks=${s} />`)}
      <${ur}
        title="Updated"
        total=${e.updated+u.length}
        items=${c}
        each=${Ei}
      />
      <${ur} title="New" total=${e.added} items=${d} each=${m} />
    </div>`}async function Ai(t,e,o){let{column:n,plan:s,order:r,fates:i}=e,l={...await ye(t),subject_column:n||null},c=$=>B("import_tasks",{...l,...$,dry_run:!0}),u=$=>{let b=JSON.stringify([n,$]),w=o.get(b)??c(rn($));return o.set(b,w),w},[p,d]=await Promise.all([u(""),u(s)]),m={...rn(s),...or(i),order:r||null},f=r||Object.keys(i).length?await c(m):d;return{request:{...l,...m},given:e,first:p,base:d,report:f}}var Mi=t=>H(`Imported ${t.name}`,"import_tasks",t);function Li({rows:t,archived:e=0,dropped:o=[]}){let n=t.added+t.updated+e;return o.length?n?`Import ${g(n,"task")}, drop ${v(o.length)}`:`Drop ${g(o.length,"task")}`:n?`Import ${g(n,"task")}`:""}function Ii({file:t,title:e,close:o}){let[n,s]=k({column:"",plan:"",order:"",fates:{}}),{column:r,plan:i,order:l,fates:c}=n,u=ct=>s({...n,...ct}),[p]=k(()=>new Map),{data:d,error:m}=R(()=>Ai(t,n,p),[n]),f=K(void 0),$=m instanceof j&&"columns"in m.details;$&&(f.current??=m.details.columns);let[b,w]=k(!1),[T,I]=k(""),A=d?.report,y=A?Li(A):"",z=d?.given===n&&!A?.undecided,lt=T||($&&!r?"":m?.message),M=ct=>{ct.preventDefault(),!(!d||!z)&&(w(!0),Mi(d.request).then(o,({message:ri})=>{I(ri),w(!1)}))},yt=b?"The import goes on if you close this.":y?"Nothing has been written yet.":"There is nothing new to import.",Ht=$&&!r?"None of its headings is a usual name for a task's subject.":"Reading\u2026",Un=d?.first.similar,si=d?.first.undecided?"":d?.first.plan??eo,Hn=d?.given.plan===i&&d.base.left,Kn=d&&!d.report.undecided&&d.base.orders;return a`<form class="form exchange" onSubmit=${M}>
    <h2 class="clip">${e}</h2>
    ${!lt&&a`<p class="faint" role="status">${A?`Read as ${A.format_title}. ${yt}`:Ht}</p>`}
    ${lt&&a`<p class="clash" role="alert" data-look="failed">${lt}</p>`}
    <div class="exchange-body">
      ${f.current&&a`<${sr} columns=${f.current} chosen=${r} choose=${ct=>u({column:ct,plan:"",fates:{}})} />`}
      ${Un&&a`<${nr} plans=${Un} chosen=${i||si} choose=${ct=>u({plan:ct,fates:{}})} />`}
      ${Hn&&a`<${ir} left=${Hn} rows=${d.base.new_rows??[]} fates=${c} decide=${ct=>u({fates:ct})} />`}
      ${Kn&&a`<${rr} orders=${Kn} chosen=${l||d.base.order} choose=${ct=>u({order:ct})} />`}
      ${A&&!A.undecided&&a`<${dr} report=${A} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${y&&!b?"Cancel":"Close"}
      </button>
      ${y&&a`<button class="button primary" disabled=${b||!z}>${b?"Importing\u2026":A?.undecided?"Import":y}</button>`}
    </div>
  </form>`}var pr=t=>Ct(Ii,{title:`Import ${t.name}`,file:t}),mr=()=>no(pr);function Di(t){if(!_.store)throw jt("Open a store first, then drop the file on it.");if(!S.value)throw jt("Tasks cannot be changed here, so nothing can be imported.");t.length&&pr(oo(t))}function fr(){let{classList:t}=document.documentElement,e=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let s=!document.querySelector("dialog");t.toggle("dropping",o.type==="dragover"&&s&&S.value),o.type==="drop"&&s&&C(null,()=>Di(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,e)}var Ni=400;function $r(t,e){let[o,n]=k([]),s=K(void 0),r=l=>n(c=>[...c,l]);async function i(){if(!e)return;let l=new URLSearchParams(o.map(u=>["whole",u]));at.value&&l.set("at",String(me.value)),s.current&&l.set("known",s.current.digest);let c=await mt(`${Kt(t)}/detail?${l}`);return c.digest!==s.current?.digest&&(s.current={...c,loadWhole:r}),s.current}return R(i,[Dt.value,o],Ni)}function Se({detail:t,part:e,label:o}){return t?.cut[e]?a`<button class="button quiet unfold" onClick=${()=>t.loadWhole(e)}>
    ${o}
  </button>`:null}var so=t=>{let e=Tt(t);return!!(e&&ht(e))},Pi=t=>gt(t.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function vt(t){if(t.state==="invalid")return t.damage??"Its file cannot be read.";if(t.gone)return"Another program removed this task's file after it was completed.";if(t.stale)return`${t.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(t.state==="failed"||t.state==="aborted")return t.reason??"No reason was given.";if(t.state==="abandoned")return t.reason;if(t.why||t.state!=="blocked")return t.why;let{length:e}=t.waiting_on;return`It waits for ${e>4?g(e,"task"):t.waiting_on.map(o=>h(o)).join(", ")}.`}function hr({task:t,detail:e}){let o=vt(t);if(!o||t.request)return null;let n=e?.task.reason,s=(e?.explanation?.root_causes??[]).filter(({task_id:i})=>i!==t.id),r=({task_id:i,message:l})=>a`<li class="cause">
      ${i&&a`<${F} id=${i} />`}
      <p class="faint">${Pi(l)}</p>
    </li>`;return a`<section class="callout" aria-label="Why it waits" data-look=${nt(t)}>
    <p class="plain-text">${o}</p>
    ${n&&n!==t.reason&&a`<details class="whole-reason">
        <summary>Show all of it</summary>
        <pre class="run-log" tabindex="0">${n}</pre>
      </details>`}
    ${s.length>0&&a`<h3>${s.length>1?"Root causes":"Root cause"}</h3>
        <${U} first=${3} items=${s} each=${r} />
        <${Se} detail=${e} part="root_causes" label="Load the rest" />`}
  </section>`}function ln({ids:t,remove:e,origin:o}){let n=r=>a`<li key=${r} class="row">
      <${F} id=${r} />${o?.(r)}
      ${e&&S.value&&a`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${h(r)}`}
          title="Remove this edge"
          onClick=${i=>C(i.currentTarget,()=>e(r))}
        >
          <${x} name="close" />
        </button>`}
    </li>`,s=[...t.filter(r=>!so(r)),...t.filter(so)];return a`<${U} items=${s} each=${n} />`}function br({task:t,title:e,ids:o,addLabel:n,add:s,remove:r,origin:i,children:l}){let c=S.value&&!t.gone&&t.state!=="invalid";if(!o.length&&!c)return null;let u=c&&a`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${p=>s(t,p.currentTarget)}
    >
      <${x} name="plus" />
    </button>`;return a`<${Z} title=${e} count=${o.length} tool=${u}
    ><${ln} ids=${o} remove=${r} origin=${i} />${l}<//
  >`}function gr({task:t,detail:e}){let o=new Map(Object.entries(e?.task.source?.edges??{})),n=new Set(t.implied_blockers),s=i=>{let{line:l,rule:c}=o.get(i)??{},u=n.has(i)?"implied":l&&`line ${l}`;return u&&a`<span class="edge-origin faint" title=${c}>${u}</span>`},r=new Set([...o.values()].flatMap(({rule:i})=>i??[]));return a`<${br}
    task=${t}
    title="Waits for"
    ids=${t.blocked_by}
    addLabel="Wait for another task"
    add=${en}
    remove=${i=>wt(t.id,i,!1)}
    origin=${s}
    >${[...r].map(i=>a`<p class="edge-rule faint">Implied: ${i}</p>`)}<//
  >`}var wr=({task:t})=>a`<${br}
    task=${t}
    title="Blocks"
    ids=${t.blocks}
    addLabel="Block another task"
    add=${on}
    remove=${e=>wt(e,t.id,!1)}
  />`;function vr({task:t,detail:e}){let{frees:o=[],downstream:n=[]}=e?.explanation??{},s=n.filter(r=>!so(r)).length;return ht(t)||!s?null:a`<${Z} title="Finishing it frees" count=${o.length}>
    <${ln} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${g(s,"task")} in all.
    </p>
  <//>`}function kr({detail:t}){let e=t?.task.children??[],o=a`<span class="faint">${e.filter(so).length} finished</span>`;return e.length>0&&a`<${Z} title="Subtasks" count=${e.length} tool=${o}><${ln} ids=${e} /><//>`}var cn=G({stores:_.stores,total:0}),[Fi,yr]=[0,0];async function Sr(t){let e=++Fi;try{let o=await mt(`/api/v1/stores${t}`);e>yr&&([yr,cn.value]=[e,o])}catch(o){if(!(o instanceof j))throw o}}var un=()=>Sr("?recent"),dn=()=>cn.value.stores.map(({name:t,title:e,project:o,counts:n})=>({label:o?`${o} / ${e}`:e,hint:`${Gt(n,"completed")} / ${Me(n)-Gt(n,"abandoned")}`,run:()=>location.assign(ut(t))}));function xr(t){un();let e={label:"All stores",run:()=>location.assign("/?all")},o;return Q({title:"Stores",anchor:t,placeholder:"Find a store\u2026",choices:s=>{let{stores:r,total:i}=cn.value;return s&&r.length<i&&(o??=Sr("")),Qt([...dn(),e],s)}})}var Tr=2e3,qi=200,ji=[],Bt=t=>mt(`${ut(_.store??"")}/activity?${new URLSearchParams(t)}`);async function Bi(t,e){if(!t)return Bt({limit:e});let o=await Bt({limit:e,since:t.position});if(o.position<t.position||o.begins!==t.begins||o.entries.some(i=>i.is_undo))return Bt({limit:e});if(!o.entries.length)return{...t,position:o.position};let s=[...t.entries,...o.entries],r=t.more||o.more||s.length>e;return{...o,entries:s.slice(-e),more:r}}function ro(){let[t,e]=k(Tr),o=bt.value==="live",n=q(()=>({}),[o,t]),s=async()=>n.page=await Bi(n.page,t),{data:r,error:i}=R(s,[n,pe.value],qi);return{entries:r?.entries??ji,more:r?.more??!1,loading:!r&&!i,error:i?.message,loadEarlier:()=>e(t+Tr)}}var Wi=500;async function Ui(t){let e=await Bt({before:t+1,limit:1}),o=Math.min(Math.max(t,e.begins),e.position),n=await cs(o);return{at:t,graph:n,begins:e.begins,entry:e.entries.at(0)}}function Hi({entry:t}){if(!t)return a`<b>Where the history begins</b>`;let{time:e,actor:o,verb:n,id:s,subject:r,count:i}=t,l=i>1?`, and ${i-1} more`:"";return a`<b>${rt(e)}</b>
    <span class="faint">${` ${o} ${n} ${h(s)} ${pt(r)}${l}`}</span>`}function Ki(){let t=Math.max(0,Math.trunc(Number($e.value))||0),[e,o]=k(!1),n=K(null),{data:s,error:r}=R(()=>Ui(t),[t]),[i,l]=[s?.begins??0,pe.value],c=p=>V({at:String(p)},{replace:!0});et(()=>{s&&qo(s.graph)},[s]),et(()=>(n.current?.focus(),()=>qo(null)),[]),et(()=>{if(!e||s?.at!==t)return;if(t>=l)return o(!1);let p=setTimeout(()=>c(Math.max(t,i)+1),Wi);return()=>clearTimeout(p)},[e,s]);let u=()=>{!e&&t>=l&&c(i),o(!e)};return a`<section class="replay" aria-label="Replay">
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
        ${r?r.message:s?a`<${Hi} entry=${s.entry} />`:"Loading\u2026"}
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
    <button class="button primary" onClick=${()=>V({at:null})}>Back to live</button>
  </section>`}function ao(){let t=Yt.value==="timeline"||Yt.value==="insights"?{view:null}:{};V($e.value?{at:null}:{at:String(pe.value),...t})}var Gi=12;function Yi(t){let e=new Map;for(let o of Y().values())for(let n of ms[t](o))e.set(n,(e.get(n)??0)+1);return[...e].sort((o,n)=>n[1]-o[1])}function _r(t){let e=fs.map(n=>({facet:n,values:Yi(n)})),o=n=>e.flatMap(({facet:s,values:r})=>r.slice(0,n?1/0:Gi).map(([i,l])=>({group:gt(s),label:hs(s,i),hint:v(l),look:s==="state"?i:void 0,checked:$s(s,i),run:()=>Fe(s,i)})));return Q({title:"Filter",anchor:t,placeholder:"State, owner, label or phase\u2026",choices:n=>Qt(o(n),n)})}var Vi=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function io({key:t="",ctrlKey:e,metaKey:o,altKey:n,shiftKey:s}){if(t==="Backspace"&&o)return"Delete";let r=/^[a-z]$/i.test(t);return[...[(e||o)&&"Ctrl",n&&"Alt",s&&r&&"Shift"].filter(Boolean),r?t.toUpperCase():t].join(" ")}var zi=({groups:t,close:e})=>a`<div class="form shortcuts">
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
                    <dd><${Vo} keys=${r} /></dd>
                  </div>`)}
            </dl>
          </section>`)}
    </div>
  </div>`;function Cr(t){let e={Anywhere:t.filter(({when:o})=>!o||o()),...De&&{"Selected tasks":Qe},"Board and table":Vi,Graph:Os};return Ct(zi,{title:"Keyboard shortcuts",groups:e})}var Lt=()=>_.store,Or=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:Zi},{id:"create",label:"New task",key:"C",when:()=>S.value,run:()=>we()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>S.value,run:Ws},...ds.map((t,e)=>({id:t,label:`${gt(t)} view`,key:`${e+1}`,when:Lt,run:()=>Ji(t)})),{id:"search",label:"Search",key:"/",when:Lt,run:()=>co(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Lt,run:_r},{id:"clear",label:"Clear the filter",when:()=>D.value,run:qe},{id:"attention",label:"Needs attention",key:"A",when:Lt,run:()=>Rr("attention")},{id:"runners",label:"Runners",menu:!0,when:()=>Lt()&&!ce.value?.plan,run:()=>Rr("runners")},{id:"replay",label:$e.value?"Back to live":"Replay history",menu:!0,when:Lt,run:ao},{id:"import",label:"Import\u2026",menu:!0,when:()=>S.value,run:mr},{id:"export",label:"Export\u2026",menu:!0,when:Xs,run:Zs},{id:"stores",label:"Switch store\u2026",key:"S",run:xr},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>Cr(Or())},{id:"notify",label:`Turn desktop notifications ${ee()?"off":"on"}`,menu:!0,when:Lt,run:to},...["light","dark",null].map(t=>({id:`theme-${t}`,label:`${gt(t??"system")} theme`,menu:!0,when:()=>Go.value!==t,run:()=>Go.value=t})),{id:"admin",label:"Open the admin",menu:!0,when:()=>_.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>_.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${_.user}`,menu:!0,run:Xi}],lo=()=>Or().filter(({when:t})=>!t||t()),co=t=>document.querySelector(t)?.focus();function Er(){Yt.value==="graph"?Bo()?.focus():co(".main-view [data-keyboard]")}function Ji(t){V(ps(t)),requestAnimationFrame(Er)}function Rr(t){let e=fe.value===t&&!E.value.length;V({side:e?null:t},{ids:[]}),requestAnimationFrame(()=>co(".side"))}async function Xi(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":_.csrf_token}}),Ms(),location.assign("/login")}var oe=(t,{group:e,anchor:o})=>t.map(({label:n,key:s,run:r})=>({label:n,key:s,group:e,run:()=>C(o,()=>r(o))}));function Zi(){un();let t=[...oe(ve(),{group:"Selection"}),...oe(lo().filter(({id:o})=>o!=="palette"),{group:"Page"}),...oe(Yt.value==="graph"?Bo()?.commands??[]:[],{group:"Graph"})],e=(o,n)=>[...Qt([...t,...dn().map(s=>({...s,group:"Stores"}))],o),...zo(o,n,({id:s})=>L([s])).map(s=>({...s,group:"Tasks"}))];return Q({title:"Command palette",placeholder:"Type a command, or find a task\u2026",searches:!!Lt(),choices:(o,n)=>o.trim()?e(o,n):t})}function Qi(t,e){return t!=="menu"?C(e,()=>lo().find(o=>o.id===t)?.run(e)):Q({title:"Menu",anchor:e,choices:()=>oe(lo().filter(({menu:o})=>o),{})})}function tl(t){if(He())return;let e=document.activeElement;if(t&&e.closest(".side"))return co(".side");t?e.blur():E.value.length?L([]):fe.value&&V({side:null}),Er()}function el(t){let[e,o]=[Qe.find(i=>i.key===t)?.label,Mt()];if(!e||!o.length||!S.value)return;let[n]=o,s=n.status==="pending"?vt(n)??"":"",r=o[1]?`\u201C${e}\u201D does not apply to this selection of ${o.length} tasks.`:`${Ye(e,n)} ${s}`;Rt(r,Ke(null))}function ol(t){if(t.defaultPrevented||t.isComposing||document.querySelector("dialog"))return;let e=io(t),o=t.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(e==="Escape")return t.preventDefault(),tl(o);if(o&&e!=="Ctrl K")return;let n=[...lo(),...ve()].find(s=>s.key===e);if(!t.repeat){if(!n)return el(e);t.preventDefault(),C(null,()=>n.run())}}var Ar=()=>addEventListener("keydown",ol);var Mr=".side, .inbox, dialog",xe=[];function nl(){if(xe[0].isConnected||document.activeElement!==document.body)return;let t=[...document.querySelectorAll(".side")];for(let e of[...xe.filter(o=>o.isConnected&&o.closest(Mr)),...t])if(e.hasAttribute("tabindex")||(e.tabIndex=-1),e.focus({preventScroll:!0}),document.activeElement===e)return}function Lr(){let t=new MutationObserver(nl);addEventListener("focusin",e=>{if(t.disconnect(),xe=e.composedPath().filter(o=>o instanceof HTMLElement),!!xe[0]?.closest(Mr))for(let o of xe.slice(1))t.observe(o,{childList:!0})})}var sl="button, a, label, summary, textarea, [role=option], dialog",rl=400,uo={control:null,time:0},po=uo,pn=({target:t})=>t.closest(sl);function Dr(t){let e=pn(t);return!e||!t.detail?!1:t.detail>1?e!==uo.control||Ps>=uo.time:e===po.control&&t.timeStamp-po.time<rl}function Nr(t){t.preventDefault(),t.stopImmediatePropagation()}function al(t){Dr(t)?Nr(t):t.detail===1&&(uo={control:pn(t),time:t.timeStamp})}function Ir(t){let e=pn(t),o=t.type==="pointerover"&&t.pointerType==="mouse";(!o||e!==po.control)&&(po={control:e,time:o?t.timeStamp:-1/0})}function il(t){let e=t.target instanceof HTMLTextAreaElement&&!t.ctrlKey&&!t.metaKey;t.key==="Enter"&&t.repeat&&!e&&Nr(t)}function Pr(){addEventListener("pointerover",Ir,!0),addEventListener("pointermove",Ir,!0),addEventListener("mousedown",t=>Dr(t)&&t.preventDefault(),!0),addEventListener("click",al,!0),addEventListener("keydown",il,!0)}var mn=64,mo={scale:2,side:16e3,pixels:48e6};async function ll(t,e,o,n,s){let r=bs(o.bounds,mn),i=await{svg:ul,png:cl}[t](r,o,n,s);sn(i,`${e}.${t}`)}function qr(t,e,o){e.blocks([o],t.theme.canvas),t.drawBackground(e,o),t.drawCards(e,o);for(let s of t.placeLabels(o))t.drawLabel(e,s);let n={x:o.x+mn/2,y:o.y+o.height-mn/3};Rs(e,t,Cs(t.scene,t.highlighting),n)}function cl(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=Math.min(mo.side/i,mo.side/l,Math.sqrt(mo.pixels/i/l)),u=Math.min(mo.scale,c),p=document.createElement("canvas");Object.assign(p,{width:Math.ceil(i*u),height:Math.ceil(l*u)});let d=p.getContext("2d");d.setTransform(u,0,0,u,-s*u,-r*u);let m=new jo(e,o,n,Math.min(1,u));return qr(m,new ws(d,n.font),t),new Promise((f,$)=>p.toBlob(b=>b?f(b):$(new Error("it is too large for a PNG here, so try SVG"))))}function ul(t,e,o,n){let{x:s,y:r,width:i,height:l}=t,c=[s,r,i,l].join(" "),u=jr("svg",{viewBox:c,width:i,height:l,"font-family":n.font});return qr(new jo(e,o,n,1),dl(u),t),new Blob([new XMLSerializer().serializeToString(u)],{type:"image/svg+xml"})}function dl(t){let e=(o,n)=>t.appendChild(jr(o,n));return{box({x:o,y:n,width:s,height:r},i,l,c){e("rect",{x:o,y:n,width:s,height:r,rx:i,...pl(l),...c&&fo(c)})},blocks(o,n){for(let s of o)this.box(s,0,n)},routes(o,n,s){for(let r of o){let i={d:Fr(r,gs),fill:"none"};n.gaps&&e("path",{...i,...fo({stroke:n.gaps,width:n.width})}),e("path",{...i,...fo(n)}),s&&e("path",{d:Fr(r,vs),fill:n.stroke})}},text(o,n,s,{size:r,colour:i,weight:l=500,end:c}){let u={"font-size":r,"font-weight":l,"text-anchor":c?"end":void 0};e("text",{x:n,y:s+r*.35,fill:i,...u}).textContent=ml(o)},icon({stroke:o,fill:n},s,r,i,l){let c=`translate(${s} ${r}) scale(${i/16})`,u={...fo({stroke:l,width:1.5}),"stroke-linecap":"round"};e("path",{d:o,transform:c,fill:"none",...u}),n&&e("path",{d:n,transform:c,fill:l})}}}function jr(t,e){let o=document.createElementNS("http://www.w3.org/2000/svg",t);for(let[n,s]of Object.entries(e))s!==void 0&&o.setAttribute(n,String(s));return o}var pl=t=>({fill:t?.slice(0,7)??"none","fill-opacity":t?.[7]&&(parseInt(t.slice(7),16)/255).toFixed(3)}),fo=({stroke:t,width:e,dash:o})=>({stroke:t,"stroke-width":e,"stroke-dasharray":o?.join(" ")});function Fr(t,e){let o="",n=s=>(...r)=>{o+=s+r.map(i=>Math.round(i*10)/10).join(" ")};return e(t,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var ml=t=>t.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var fl=1e3,$l=365*st/12,hl=[...[1,2,5,10,15,30].flatMap(t=>[t*fl,t*je]),...[1,2,3,6,12].map(t=>t*Be),...[1,2,7,14,30,90,365].map(t=>t*st)].sort((t,e)=>t-e),Br=t=>t-new Date(t).getTimezoneOffset()*je,bl=t=>new Date(new Date(t).toISOString().slice(0,-1)).getTime();function gl(t,e){if(e>=30*st){let[s,r]=[Math.round(e/$l),new Date(t-1)];return[Math.floor((12*(r.getFullYear()-1970)+r.getMonth())/s),l=>new Date(1970,l*s).getTime()]}let[o,n]=[Math.ceil(Br(t)/e)-1,t-Br(t)];return[o,s=>e>Be?bl(s*e):s*e+n]}function $n(t,e,o){let n=(e-t)/Math.max(o,1),s=hl.find(c=>c>=n)??Math.ceil(n/st)*st,[r,i]=gl(t,s),l=[i(r)];for(;l[l.length-1]<e;)l.push(i(r+l.length));return{step:s,times:l}}function $o(t,e,o){let{step:n,times:s}=$n(t,e,o);return{step:n,times:s.filter(r=>t<=r&&r<=e)}}function Wr(t,e,o){if(o<st)return`${Wt(t,st)}, ${fn(t,o)}\u2013${fn(e,o)}`;let[n,s]=[Wt(t,st),Wt(e-1,st)];return o===st?n:`${n} \u2013 ${s}`}function Wt(t,e){let o=new Date(t);if(e>=90*st)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=e>=Be&&o.getHours()===0;return e>=st||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):fn(t,e)}var fn=(t,e)=>new Date(t).toLocaleTimeString([],{timeStyle:e<je?"medium":"short",hourCycle:"h23"});var[hn,bn,wl,Te,vl]=[180,8,22,44,8],kl=90;function yl(t){let e=10**Math.floor(Math.log10(Math.max(t,1))),o=e>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return e*(o.find(n=>n*e>=t)??10)}function Sl({line:{look:t,values:e,shape:o},scale:{x:n,y:s}}){if(o==="bars"){let i=Math.max(1,(n(1)-n(0))*.72),l=e.map((c,u)=>c?`M${n(u-.5)-i/2} ${s(0)}V${s(c)}h${i}V${s(0)}`:"");return a`<path class="chart-bars" data-look=${t} d=${l.join("")} />`}let r=`M${e.map((i,l)=>`${n(l)} ${s(i)}`).join("L")}`;return a`<g data-look=${t}>
    ${o==="area"&&a`<path class="chart-area" d=${`${r}V${s(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${r}
    />
  </g>`}function ho({title:t,note:e,times:o,step:n,lines:s,unit:r=""}){let{ref:i,width:l}=Jt(),[c,u]=k(null),p=o.length-1,d=Math.min(c??p,p),m=r==="%"?100:yl(Math.max(...s.flatMap(({values:y})=>y))),f=l-Te-vl,$={x:y=>Te+f*y/p,y:y=>bn+(hn-bn-wl)*(1-y/m)},b=$o(o[0],o[p],f/kl),w=b.times.map(y=>({time:y,x:$.x(p*(y-o[0])/(o[p]-o[0]))})).filter(({x:y})=>y<l-28),T=({offsetX:y})=>u(Math.max(1,Math.ceil((y-Te)/f*p))),I=({name:y,look:z,values:lt,shape:M})=>{let O=M==="bars"&&c===null?lt.reduce((yt,Ht)=>yt+Ht):lt[d];return a`<span class="legend" data-look=${z}
      >${y} <b>${v(O)+r}</b></span
    >`},A=s.map(({name:y,values:z})=>`${y} from ${z[0]}${r} to ${z[p]}${r}, at most ${Math.max(...z)}${r}`);return a`<section class="tile chart" aria-label=${t}>
    <div class="row wrap">
      <h2>${t}</h2>
      <span class="spacer"></span>
      ${c!==null&&a`<span class="faint">${Wr(o[d-1],o[d],n)}</span>`}
      ${s.map(I)}
    </div>
    <p class="faint">${e}</p>
    <div ref=${i}>
      <svg
        width=${l}
        height=${hn}
        role="img"
        aria-label=${A.join("; ")}
        onPointerMove=${T}
        onPointerLeave=${()=>u(null)}
      >
        ${l>0&&a`${[0,m/2,m].map(y=>a`<path class="chart-grid" d=${`M${Te} ${$.y(y)}h${f}`} /><text
                  x=${Te-8}
                  y=${$.y(y)+4}
                  text-anchor="end"
                  >${v(y)}${r}</text
                >`)}
          ${w.map(({time:y,x:z})=>a`<text x=${z} y=${hn-4} text-anchor="middle">${Wt(y,b.step)}</text>`)}
          ${s.map(y=>a`<${Sl} line=${y} scale=${$} />`)}
          ${c!==null&&a`<path class="chart-cursor" d=${`M${$.x(d)} ${bn}V${$.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var xl=3e3,Tl=6,_l=50,Ur=({title:t,rows:e})=>a`<h3>${t}</h3>
    <ol class="costs" aria-label=${t}>
      ${e.map(o=>a`<li key=${o.key} title=${Hr(o)}>
            ${o.name}
            <span class="meter"
              ><span
                style=${{width:`${100*(o.cost_usd??0)/(e[0].cost_usd||1)}%`}}
              ></span
            ></span>
            <b class=${o.cost_usd===null?"faint":""}>${zt(o)}</b>
          </li>`)}
    </ol>`;function Hr({attempts:t,tokens:e,unpriced:o}){let n=e===null?"":`, and ${g(e,"token")} reported`,s=o?` No cost was reported for ${v(o)}.`:"";return`${g(t,"attempt")}${n}.${s}`}function Kr(){let[t,e]=k(Tl),o=_t(xl),{data:n}=R(()=>B("get_costs",{limit:t}),[o,t]);if(!n?.total.attempts)return null;let s=n.by_agent.map(l=>({...l,key:l.agent_name,name:a`<span class="clip">${l.agent_name??"Plain commands"}</span>`})),r=n.by_task.map(l=>({...l,key:l.task_id,name:a`<${F} id=${l.task_id} subject="Deleted or archived" />`})),i=(D.value||at.value)&&"For the whole store, as it is now. ";return a`<section class="tile" aria-label="Cost">
    <div class="row">
      <h2>Cost</h2>
      <span class="spacer"></span><b class="cost-total">${zt(n.total)}</b>
    </div>
    <p class="faint">${i}${Hr(n.total)}</p>
    <${Ur} title="By agent" rows=${s} />
    <${Ur} title="By task" rows=${r} />
    ${n.tasks>r.length&&a`<button class="button quiet unfold" onClick=${()=>e(r.length+_l)}>
        Show more (${g(n.tasks-r.length,"task")} left)
      </button>`}
  </section>`}var Cl=60,Rl=1e4;function Ol(t,e){let o=new Map;for(let{time:s,steps:r}of e)for(let{id:i,created:l,status:c}of r)l&&o.set(`created ${i}`,s),o.set(`${c} ${i}`,s);let n=s=>{let r=u=>o.get(`${u} ${s.id}`),i=ht(s)?s.completed_at??r(s.status)??s.updated_at??0:1/0,l=s.status==="pending"?1/0:s.started_at??r("in_progress")??s.updated_at??0,c=Math.min(s.created_at??r("created")??0,i);return{task:s,created:c,started:Math.min(l,i),ended:i}};return new Map([...t].map(([s,r])=>[s,n(r)]))}function El(t,e){let o=(n,s)=>{let r=e.get(s);return r?.task.state==="completed"||r?.task.parent===n?r.ended:1/0};return new Map(Array.from(as(t),([n,s])=>[n,s.reduce((r,i)=>Math.max(r,o(n,i)),0)]))}function Al(t,e){let o=r=>e.findLastIndex(i=>i<r)+1,n=new Array(e.length+1).fill(0);for(let[r,i]of t.filter(([l,c])=>l<c))n[o(r)]++,n[o(i)]--;let s=0;return e.map((r,i)=>s+=n[i])}function Ml(t,e){let o=t.flatMap(({created:r,started:i,ended:l})=>[r,i,l]).filter(r=>r>0&&r<1/0),n=o.reduce((r,i)=>Math.max(r,i),o.length?0:e),s=o.reduce((r,i)=>Math.min(r,i),n-Rl);return $n(s,n,Cl)}function Gr(t,e,o){let n=Ol(t,e),s=El(t,n),r=[...n.values()].filter(({task:f})=>o(f)),{step:i,times:l}=Ml(r,Date.now()),c=f=>Al(r.map(f),l),u=c(({task:f,created:$,ended:b})=>[$,f.state==="abandoned"?b:1/0]),p=c(({task:f,ended:$})=>[f.state==="completed"?$:1/0,1/0]),d=c(({created:f})=>[f,1/0]),m=c(({task:f,created:$,started:b})=>{let w=f.state==="blocked"?1/0:Math.min(b,s.get(f.id)??0);return[$,w===1/0&&f.state!=="blocked"?$:w]});return{times:l,step:i,total:u,completed:p,throughput:p.map((f,$)=>$?f-p[$-1]:0),blockedPercent:m.map((f,$)=>Math.round(100*f/(d[$]||1)))}}var Yr=1e3,Ll=3e3,Vr=4,Il={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week","30 d":"month","90 d":"quarter","365 d":"year"},Ut=t=>t==null?"\u2013":ft(t*1e3),zr=({figures:t})=>a`<dl class="figures">
    ${Object.entries(t).map(([e,o])=>a`<div>
          <dt>${e}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function Dl(){let{entries:t}=ro(),e=async()=>Gr(Y(),t,D.value??(()=>!0)),{data:o}=R(e,[Dt.value,t,D.value],Yr);if(!o)return null;let{times:n,step:s,total:r,completed:i,throughput:l,blockedPercent:c}=o;return a`<${ho}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      step=${s}
      lines=${[{name:"Planned",look:"blocked",values:r,shape:"line"},{name:"Completed",look:"completed",values:i,shape:"area"}]}
    />
    <${ho}
      title="Throughput"
      note=${`Tasks completed per ${Il[ft(s)]??ft(s)}.`}
      times=${n}
      step=${s}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${ho}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      step=${s}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function Jr(){return(me.value===void 0?"":"At the moment being replayed. ")+(D.value?"For the filtered tasks and what they wait for.":"")}function Nl(t){let e=D.value,n=(e&&[...Y().values()].filter(s=>!ht(s)&&e(s)))?.map(({id:s})=>s);return B("get_plan",{agents:t,goals:n,position:me.value})}function Pl({samples:t,seconds:e,typical_seconds:o,left_out:n,overdue:s}){return t?e==null?"All the work that is left is failed or held, or waits for such work.":[`Going by ${g(t,"completed task")}, one takes about ${Ut(o)}.`,n&&`The time leaves out ${g(n,"task")} that cannot go on yet.`,s&&`It allows that long again for ${g(s,"overdue task")}.`].filter(Boolean).join(" "):"A forecast needs a task that was claimed and then completed."}function Fl({bottlenecks:t}){let e=({id:o,subject:n,holds_up:s})=>a`<li key=${o} class="bottleneck">
      <${F} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*s/t[0].holds_up}%`}}></span></span
      ><b>${v(s)}</b>
    </li>`;return a`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${Jr()}${" "}
      ${t.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${t.slice(0,6).map(e)}
    </ol>
  </section>`}function ql({plan:{forecast:t,order:e,waves:o,critical_path:n,unplannable:s},setAgents:r}){let i=({currentTarget:c})=>c.validity.valid&&r(c.valueAsNumber),l={"Time left":t.seconds===0?"None":Ut(t.seconds),"Tasks left":v(e.length+s.length),Waves:a`<a ...${dt({view:null,waves:"1"})}>${v(o.length)}</a>`,"Critical path":a`<a ...${dt({view:null,critical:"1"})}
      >${g(n.length,"task")}</a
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
          defaultValue=${Vr}
          onInput=${i}
      /></label>
    </div>
    <p class="faint">${Jr()} ${Pl(t)}</p>
    <${zr} figures=${l} />
  </section>`}function jl(){let t=_t(Ll),{data:e,error:o}=R(()=>mt(`${zn}/health`),[t]),n=e?.lock_wait?.count?e.lock_wait:{},s=e?.lock_holder,r={"Load time":Ut(e?.load_seconds),"Write time":Ut(e?.write_seconds),"Lock wait, median":Ut(n.p50),"Lock wait, p99":Ut(n.p99),"Working now":ie(ue.value),"Working at the peak":Math.max(e?.peak_concurrency??0,ie(ue.value))},i=s?`${s.who??"Another program"} has held the lock for ${Ut(s.seconds)}.`:"The lock is free.";return a`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${o?.message??i}</p>
    <${zr} figures=${r} />
  </section>`}function Bl(){let[t,e]=k(Vr),{data:o,error:n}=R(()=>Nl(t),[Dt.value,t,D.value],Yr);return a`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${Dl} /></div>
      <div>
        ${n&&a`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&a`<${Fl} bottlenecks=${o.bottlenecks} /><${ql} plan=${o} setAgents=${e} />`}
        <${Kr} /><${jl} />
      </div>
    </div>
  </div>`}var Xr=6;function bo(t,e,o=0){let{ref:n,height:s}=Jt(),[r,i]=k(0),l=E.value.at(-1);et(()=>{let[f,$]=[n.current,t.indexOf(l)];if(!f||$<0)return;let b=($+1)*e+o-f.clientHeight;f.scrollTop=Math.min($*e,Math.max(f.scrollTop,b)),f.scrollIntoView({block:"nearest",inline:"nearest"})},[l]);let c=Math.max(0,Math.min(r,t.items.length)-Xr),u=Math.ceil((s||innerHeight)/e)+2*Xr,p=t.items.slice(c,c+u).map((f,$)=>({task:f,index:c+$})),d=()=>i(Math.floor((n.current?.scrollTop??0)/e)),m=p.some(({task:f})=>f.id===l)?`row-${l}`:null;return{rows:p,scroller:{ref:n,onScroll:d,"aria-activedescendant":m},size:{height:`${t.items.length*e}px`}}}var go=()=>q(()=>new Set(E.value),[E.value]);function gn(t){let e=E.value.filter(o=>o!==t);L(e.length<E.value.length?e:[...e,t])}function Zr(t,e){let o=t.indexOf(E.value[0]),n=o<0?e:o,s=t.items.slice(Math.min(n,e),Math.max(n,e)+1).map(({id:r})=>r);L(n>e?s.reverse():s,o>=0)}function wo(t,e,o){let{id:n}=e.items[o];t.shiftKey?Zr(e,o):t.ctrlKey||t.metaKey?gn(n):L([n])}function vo(t,e){if(t.target!==t.currentTarget)return;let[o,n,s]=[io(t),e.indexOf(E.value.at(-1)),e.items.length-1],r={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:s};if(o in r&&s>=0){let i=Math.max(0,Math.min(s,r[o]));t.shiftKey?Zr(e,i):L([e.items[i].id],n>=0)}else if(o==="Ctrl A")L(e.items.map(({id:i})=>i).reverse());else if(o==="Enter")Es();else return;t.preventDefault()}var Qr=()=>a`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${qe}>Clear the filter</button>
  </div>`;var ea=96;function ta(t){return["release","reopen","retry","resume"].find(o=>Ie(t,o,_.user))}var Wl=[{states:["blocked"],arrive:ta},{states:["held"],arrive:()=>"hold"},{states:["ready"],arrive:ta},{states:["in_progress"],arrive:()=>"claim"},{states:["failed",...Qn.filter(t=>t!=="failed")],arrive:()=>"fail"},{states:Zn("finished"),arrive:()=>"complete"}],Ul=(t,e)=>+!t.stuck-+!e.stuck||t.priority-e.priority,Hl=(t,e)=>(e.completed_at??0)-(t.completed_at??0),_e=[];function Kl(t,e){let o=t.arrive(e);return o?"asks"in tt[o]&&!Ae[o].states.includes(e.state)?Ye(tt[o].label,e):void 0:vt(e)??`To block ${h(e.id)}, make it wait for another task.`}function Gl(t,e){let o=_e.filter(i=>!t.states.includes(i.state)),n=e.firstElementChild;_e=[];let s=o.map(i=>Kl(t,i)).find(Boolean);if(s)return Rt(s,n.getBoundingClientRect());let r=o.flatMap(i=>{let l=t.arrive(i);return l?{action:tt[l],id:i.id}:[]});r.length&&Xo(r,n)}function Yl(t){let e={ArrowLeft:-1,ArrowRight:1}[t.key];if(!e||t.altKey)return;t.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(t.target)+e],s=n?.getBoundingClientRect().top,r=[...n?.querySelectorAll(".card")??[]].find(i=>i.getBoundingClientRect().top>=s);n?.focus(),r&&L([r.dataset.id??""],!0)}function Vl({task:t,lane:e,index:o,total:n,selected:s,onClick:r}){let i=c=>{_e=s?Mt():[t],c.dataTransfer?.setData("text/plain",`${h(t.id)} ${t.subject}`)},l=nt(t);return a`<div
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
    style=${{top:`${o*ea}px`}}
    onClick=${r}
    onDragStart=${i}
    onDragEnd=${()=>_e=[]}
  >
    <p dir="auto" title=${t.subject}>${N(t.subject)}</p>
    <div class="row">
      <span class="id">${h(t.id)}</span>
      ${t.priority!==ns&&a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`}
      <span class="spacer"></span>
      ${l!==e.states[0]?a`<${Ot} task=${t} />`:t.owner?a`<${X} name=${t.owner} />`:t.labels?.length?a`<span class="tag clip">${t.labels[0]}</span>`:null}
    </div>
    <${_s} task=${t} />
  </div>`}function zl({state:t,tasks:e}){let o=new Map([[t,0]]);for(let s of e.map(ts))o.set(s,(o.get(s)??0)+1);let n=Array.from(o,([s,r])=>s===t?v(r):`${v(r)} ${le(s,r)}`).join(" + ");return a`<span class="faint clip" title=${n}>${n}</span>`}function Jl({lane:t}){let[[e],o]=[t.states,D.value],n=Gn(w=>t.states.includes(w.state)&&(!o||o(w)),[o]),s=Nt(n,e==="completed"?Hl:Ul),{rows:r,scroller:i,size:l}=bo(s,ea),[c,u]=k(!1),p=go(),d=s.items.length,m=w=>{_e.every(T=>t.states.includes(T.state))||(w.preventDefault(),u(!0))},f=w=>{w.preventDefault(),u(!1),Gl(t,w.currentTarget)},$=E.value.length?s.indexOf(E.value.at(-1))>=0:d>0,b={role:"listbox","aria-label":ot[e].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":$?"":null};return a`<section
    class="column"
    data-column=${e}
    data-over=${c}
    onDragEnter=${m}
    onDragOver=${m}
    onDragLeave=${()=>u(!1)}
    onDrop=${f}
  >
    <h2 class="row">
      <${P} look=${e} />${ot[e].word}<${zl}
        state=${e}
        tasks=${s.items}
      />
    </h2>
    <div
      class="cards"
      onKeyDown=${w=>vo(w,s)}
      ...${i}
      ...${d?b:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${r.map(({task:w,index:T})=>a`<${Vl} key=${w.id} task=${w} lane=${t} index=${T} total=${d} selected=${p.has(w.id)} onClick=${I=>wo(I,s,T)} />`)}
      </div>
      ${!d&&a`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function Xl(){return a`<div class="view board" onKeyDown=${Yl}>
    ${Wl.map(t=>a`<${Jl} lane=${t} />`)}
  </div>`}var wn=36,Zl,oa=Pe("sort"),Ql=()=>!0,tc=t=>!!t.phase,ko=t=>(e,o)=>+!t(e)-+!t(o)||(Zl??=new Intl.Collator([],{numeric:!0})).compare(t(e)??"",t(o)??""),Ce=t=>(e,o)=>t(e)-t(o),ec=Ce(t=>Xn.indexOf(nt(t)));function oc({labels:t}){let e=t.slice(0,t.slice(0,2).join("").length>18?1:2),o=t.length-e.length;return a`${e.map(n=>a`<span class="tag clip">${n}</span>`)}
  ${o>0&&a`<span class="id" title=${t.join(", ")}>+${o}</span>`}`}var yo={id:{title:"ID",order:Ss,cell:t=>a`<span class="id clip">${h(t.id)}</span>`},subject:{title:"Subject",order:ko(t=>t.subject),cell:t=>a`<span class="clip" dir="auto" title=${t.subject}>${N(t.subject)}</span>`},state:{title:"State",order:(t,e)=>ec(t,e)||t.priority-e.priority,cell:t=>a`<${Ot} task=${t} />`},owner:{title:"Owner",order:ko(t=>t.owner),cell:t=>t.owner&&a`<${X} name=${t.owner} />`},priority:{title:"Priority",order:Ce(t=>t.priority),cell:t=>a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`},labels:{title:"Labels",order:ko(t=>t.labels?.[0]),cell:({labels:t=[]})=>a`<${oc} labels=${t} />`},phase:{title:"Phase",order:ko(t=>t.phase),cell:t=>a`<span class="clip" dir="auto">${t.phase}</span>`},waits:{title:"Waits for",order:Ce(t=>-t.waiting_on.length),cell:t=>t.waiting_on.length||""},blocks:{title:"Blocks",order:Ce(t=>-t.blocks.length),cell:t=>t.blocks.length||""},updated:{title:"Updated",order:Ce(t=>-(t.updated_at??0)),cell:t=>t.updated_at?a`<${W} time=${t.updated_at} />`:""}},nc=({by:t,reversed:e})=>a`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(yo).map(([o,{title:n}])=>a`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===t?e?"descending":"ascending":null}
        >
          <button onClick=${()=>V({sort:o===t&&!e?`-${o}`:o})}>
            ${n}${o===t&&a`<${x} name=${e?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function sc({task:t,index:e,selected:o,onClick:n}){let s=r=>{r.stopPropagation(),gn(t.id)};return a`<div
    id=${`row-${t.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${e+2}
    aria-selected=${o}
    data-id=${t.id}
    data-state=${t.state}
    style=${{top:`${e*wn}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${s}>
      <span class="tick" data-checked=${o}><${x} name="check" /></span>
    </div>
    ${Object.entries(yo).map(([r,{cell:i}])=>a`<div role="gridcell" data-column=${r}>${i(t)}</div>`)}
  </div>`}function rc(){let t=oa.value?.replace(/^-/,"")??"",[e,o]=Object.hasOwn(yo,t)?[t,t!==oa.value]:["state",!1],{order:n}=yo[e],s=q(()=>o?((d,m)=>n(m,d)):n,[n,o]),r=Nt(D.value??Ql,s),{rows:i,scroller:l,size:c}=bo(r,wn,wn),u=go(),p=Nt(tc).items.length>0;return a`<div class="view">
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
      onKeyDown=${d=>vo(d,r)}
      ...${l}
    >
      <${nc} by=${e} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${i.map(({task:d,index:m})=>a`<${sc} key=${d.id} task=${d} index=${m} selected=${u.has(d.id)} onClick=${f=>wo(f,r,m)} />`)}
      </div>
    </div>
    ${!r.items.length&&a`<${Qr} />`}
  </div>`}var ac=10*6e4,ic=15e3,lc=400,cc=1e4,uc=50,na=`taskweb.seen.${JSON.stringify([_.user,_.store])}`,ne=G(null),Re=G(!1);function vn(){if(bt.peek()==="lost")return;let[t,e]=[Number(localStorage.getItem(na)),Date.now()];t&&e-t>=ac&&([ne.value,Re.value]=[{from:t,to:e},!0]),localStorage.setItem(na,String(e))}_.store&&(document.hidden||vn(),setInterval(()=>document.hidden||vn(),ic),document.addEventListener("visibilitychange",()=>document.hidden||vn()));function So(){let t=_t(cc),e=ne.value?.from;return R(()=>B("get_status",{since:e,limit:uc}),[Dt.value,e,t],lc)}var xo=t=>t.state==="held"?t.hold:vt(t);function To({task:t,item:e,open:o,where:n,children:s}){let r=nt(t),i=t.request?.asked_at??e?.waiting_since;return a`<li class="attention-item" data-task=${t.id} data-look=${r}>
    <div class="inbox-title">
      <a class="task-link" title=${t.subject} ...${o}>
        <${P} look=${r} /><span class="id">${h(t.id)}</span>
        <span class="clip">${t.subject}</span>
      </a>
      <p class="facts">
        <span class="state">${ot[r].word}</span>
        ${n&&a`<span class="clip">${n}</span>`}
        ${e?.holds_up?a`<span>Holds up ${g(e.holds_up,"task")}</span>`:null}
        ${i?a`<${W} time=${i} />`:null}
      </p>
    </div>
    <div class="inbox-body">${s}</div>
  </li>`}function _o(t){let e=K(null),o=K(t),n=We(),s=new Set(t),i=e.current?.matches(":hover, :focus-within")?o.current.filter(c=>s.has(c)):[];o.current=[...new Set([...i,...t])];let l=({pointerType:c})=>c==="mouse"&&n();return{order:o.current,container:{ref:e,onPointerLeave:l}}}var yn=({completed:t,failed:e,cost:o})=>[t.total&&`${v(t.total)} completed`,e.total&&`${v(e.total)} failed`,o.attempts&&`cost ${zt(o)}`].filter(Boolean),kn=({title:t,sample:{tasks:e,total:o}})=>o>0&&a`<h4>${t}</h4>
    <${U}
      items=${e}
      each=${({id:n,subject:s})=>a`<li key=${n}><${F} id=${n} subject=${s} /></li>`}
    />
    ${o>e.length&&a`<p class="faint">These are ${e.length} of ${v(o)}.</p>`}`;function sa({status:t}){let{running:e,completed:o,failed:n,cost:s}=t,r=ne.value;et(()=>{Re.value=!1},[r]);let c=[...yn(t),e.total&&`${v(e.total)} running now`].filter(Boolean).map(p=>String(p).replaceAll(" ","\xA0")).join(", ")||"Nothing completed or failed";return a`<details class="recap">
    <summary>
      <span><b>${r?"Since you were away":"In the last 24 hours"}</b><span>${c}</span></span
      ><${x} name="down" />
    </summary>
    ${r&&a`<p class="faint">You last had this page open on ${rt(r.from)}.</p>`}
    <${kn} title="Failed" sample=${n} />
    <${kn} title="Completed" sample=${o} />
    <${kn} title="Running" sample=${e} />
    <h4>Cost</h4>
    <p>
      ${s.attempts?`${zt(s)}, for ${g(s.attempts,"attempt")}.`:"No runner has reported any."}
      ${s.unpriced>0&&` No cost was reported for ${v(s.unpriced)}.`}
    </p>
  </details>`}function dc({away:t}){let{data:e}=So(),o=()=>Re.value=!1,n=e?.inbox.items.some(({waiting_since:l})=>(l??0)>=t.from),s=e&&(n||yn(e).length>0);if(et(()=>{e&&!s&&o()},[e]),!s)return null;let{total:r}=e.inbox,i=r&&`${v(r)} ${r===1?"needs":"need"} you`;return a`<div class="banner" role="status" data-look="blocked" data-banner="away">
    <${x} name="history" />
    <p>
      <b title=${`For ${ft(t.to-t.from)}`}>Since you were away:</b>
      ${` ${[i,...yn(e)].filter(Boolean).join(", ")}.`}
    </p>
    <a class="button" ...${dt({side:"attention"},[])}>Catch up</a>
    <button class="button quiet square" aria-label="Dismiss" onClick=${o}>
      <${x} name="close" />
    </button>
  </div>`}var pc=()=>Re.value&&a`<${dc} key=${ne.value?.from} away=${ne.value} />`;var ra=Ae.retry.states,aa=[...ra,"missing","invalid","circular","rewound"],Oe=(t,e,o=t.label,n)=>({label:o,run:s=>qt(t,[e],s,n)}),Sn=(t,e)=>({label:`Stop ${h(t)} waiting for ${h(e)}`,run:()=>wt(t,e,!1)}),se=(t,e)=>_.can_administer?[{label:t,run:()=>H("Repaired the store","doctor",e)}]:[];function ia(t){return t.stale?[Oe(tt.release,t.id,"Release",{[t.id]:t.owner})]:t.state==="held"?[Oe(tt.resume,t.id)]:[Oe(tt.retry,t.id),Oe(tt.abandon,t.id)]}function la(t,{kind:e,task_id:o}){let n=t.waiting_on.includes(o)?[Sn(t.id,o)]:[];return ra.includes(e)?[Oe(tt.retry,o,`Retry ${h(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>L([t.id])}]}function ca({kind:t,task_id:e,file:o,related:n=[]}){if(t==="cycle"){let s=i=>n.includes(i);return[...new Set(n)].flatMap(i=>(Y().get(i)?.blocked_by??[]).filter(s).map(l=>Sn(i,l))).slice(0,4)}return t==="interrupted"||t==="damaged_history"?se("Dismiss",{fix:!0}):e?t==="missing_blocker"?n.map(s=>Sn(e,s)):t==="missing_parent"?[{label:"Clear the parent",run:()=>H(`Cleared the parent of ${h(e)}`,"update_task",{task_id:e,parent:""})}]:t==="rewound"?[...se("Accept the file",{accept:[e]}),...se("Restore the newer version",{revert:[e]})]:t==="conflict"?[...se("Keep it as it is",{accept:[e]}),...se("Take the other side",{revert:[e]})]:Y().get(e)?.subject===o?[]:se("Repair the file",{fix:!0}):[]}var mc=/((?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u,fc=t=>t==="\r"?"CR":`U+${t.codePointAt(0)?.toString(16).toUpperCase().padStart(4,"0")}`,It=t=>t.split(mc).map((e,o)=>o%2?a`<span class="control">${fc(e)}</span>`:e);var $c=800,ua={lines:14,characters:900},da=new Map;function hc({task:t,store:e}){let[o,{asked_at:n}]=[`${e}/${t.id}`,t.request],s=q(()=>(da.get(o)??n)!==n,[o,n]);da.set(o,n);let[r,i]=k(0);return et(()=>{let l=setTimeout(()=>i(n),$c);return()=>clearTimeout(l)},[n]),s&&r!==n}function Co(t){let{task:e,store:o,decided:n}=t,s=hc(t);return{decide:(i,l,c)=>{let u={task_id:e.id,version:e.version,text:c},p=e.request.kind==="permission";return H(i,l,u,{store:o,final:p}).finally(n)},unread:s}}function Tn({task:t,store:e}){let o=`reply/${t.id}`,{field:n,isEmpty:s}=Zt(o,e),[r,i]=[$t(o,e),$t(`${o}/for`,e)],l=String(t.request.asked_at),c=(p,d=l)=>{r.value=p,i.value=p.trim()&&d};return{field:{...n,onInput:({currentTarget:p})=>c(p.value,i.value||l)},isEmpty:s,outdated:!s&&![l,""].includes(i.value),set:c,clear:p=>r.value.startsWith(p)&&c(r.value.slice(p.length),i.value)}}var _n=({noun:t,keep:e,discard:o})=>a`<div class="outdated row wrap" role="status">
    <span>You wrote this for an earlier ${t}.</span>
    <button type="button" class="button" onClick=${e}>Use it here</button>
    <button type="button" class="button quiet" onClick=${o}>Discard it</button>
  </div>`,Ro=({label:t,run:e,disabled:o,primary:n})=>a`<button
    type="button"
    class=${`button ${n?"primary":""}`}
    disabled=${o}
    onClick=${it(s=>C(s,e))}
  >
    <span class="clip" title=${t}>${t}</span>
  </button>`;function pa(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=Co(t),{field:r,isEmpty:i,outdated:l,set:c,clear:u}=Tn(t),p=f=>n(`Answered ${h(e)}`,"answer_request",f),d=!(i||l||s);return a`<form class="request-form" ...${At(()=>d&&p(r.value).then(()=>u(r.value)))}>
    <textarea rows="1" aria-label="Your answer…" placeholder="Your answer…" ...${r} />
    ${l&&a`<${_n} noun="question" keep=${()=>c(r.value)} discard=${()=>c("")} />`}
    <div class="row wrap" key=${o.asked_at}>
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>Answer</button>
      ${o.choices?.map(f=>a`<${Ro} label=${f} disabled=${s} run=${()=>p(f)} />`)}
    </div>
  </form>`}function ma(t){let{id:e,request:o}=t.task,{decide:n,unread:s}=Co(t),r=i=>n(`Answered ${h(e)} with \u201C${i}\u201D`,"answer_request",i);return a`<div class="request-form row wrap" key=${o.asked_at}>
    ${o.choices?.map(i=>a`<${Ro} label=${i} disabled=${s} run=${()=>r(i)} />`)}
  </div>`}var xn=({text:t})=>a`<pre class="asked" children=${It(t)} />`;function Oo({full:t,open:e,mayDecide:o,...n}){let{kind:s,asked_at:r}=n.task.request,i=t?.request?.asked_at===r?t.request:void 0,{text:l}=i??n.task.request,c=d=>a`<div class="row"><a class="button" ...${e}>${d}</a></div>`;if(s==="question")return a`<p class="plain-text request-text" tabindex="0">${l}</p>
      ${o&&a`<${pa} ...${n} />`}`;let u=i&&t?.result?.split(`

`)[0];if(s==="review")return a`${u&&a`<p class="plain-text">${Vt(u)}</p>`}
      <p class="plain-text faint">${n.task.request.text}</p>
      ${c("Review the changes")}`;let p=l.slice(0,ua.characters).split(`
`,ua.lines).join(`
`);return!i||p!==l?a`<${xn} text=${`${p}\u2026`} />${c("Read all of it")}`:a`<${xn} text=${l} />${o&&a`<${ma} ...${n} />`}`}var Cn=({request:t})=>a`<div class="row">
    <${X} name=${t.asked_by} /><${W} time=${t.asked_at} />
  </div>`;function fa({task:t,whole:e}){let{kind:o,text:n}=e??t.request,s=o==="permission";return a`<section class="callout request" aria-label=${ot[o].word} data-look=${o}>
    <${Cn} request=${t.request} />
    ${s?a`<${xn} text=${n} />`:a`<p class="plain-text request-text" tabindex="0">${n}</p>`}
    ${S.value&&(s?e&&a`<${ma} task=${t} />`:a`<${pa} task=${t} />`)}
  </section>`}var On=({words:t,remedies:e})=>a`${t&&a`<p class="plain-text">${N(t)}</p>`}
  ${S.value&&e.length>0&&a`<div class="row wrap">
      ${e.map(({label:o,run:n})=>a`<button key=${o} class="button" onClick=${it(s=>C(s,()=>n(s)))}>${o}</button>`)}
    </div>`}`;function bc({task:t}){let{failed:e,aborted:o,abandoned:n}=ue.value,s=()=>B("explain_task",{task_id:t.id}),{data:r}=R(s,[t,e,o,n,de.value]),i=r?.root_causes.find(({kind:l})=>aa.includes(l));return a`<${On}
    words=${i?.message??vt(t)}
    remedies=${i?la(t,i):[]}
  />`}function gc({task:t,item:e}){let o=dt({},[t.id]),n=t.request?a`<${Oo}
        task=${t}
        full=${e?.task}
        open=${o}
        mayDecide=${S.value}
      />`:t.stuck?a`<${bc} task=${t} />`:a`<${On} words=${xo(t)} remedies=${ia(t)} />`;return a`<${To} task=${t} item=${e} open=${o}>${n}<//>`}function wc(t){let{task_id:e,file:o,message:n,kind:s}=t,r=S.value?ca(t):[],i=e&&s!=="damaged"?a`<${F} id=${e} />`:a`<span class="task-link"
          ><${P} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return a`<li key=${n} class="attention-item">
    ${i}
    <${On}
      words=${r.length?n:`${n}
${js(t)}`}
      remedies=${r}
    />
  </li>`}var Rn=({title:t,items:e,each:o,first:n})=>e.length>0&&a`<${Z} title=${t} count=${e.length}
    ><${U} items=${e} each=${o} first=${n}
  /><//>`;function vc({needing:t,inbox:e}){let o=new Map(e?.items.map(m=>[m.task.id,m])),n=new Map(t.map(m=>[m.id,m])),s=e?.total===o.size,r=[...new Set([...o.keys(),...s?[]:n.keys()])],{order:i,container:l}=_o(r.filter(m=>n.has(m))),c=m=>e&&(o.has(m)?o.get(m)?.knock_on:n.get(m)?.stuck),u=m=>a`<${gc} key=${m} task=${n.get(m)} item=${o.get(m)} />`,[p,d]=[i.filter(m=>!c(m)),i.filter(c)];return a`<div class="inbox" ...${l}>
    <${Rn} title="Waiting for you" items=${p} each=${u} first=${20} />
    <${Rn} title="Stuck behind other tasks" items=${d} each=${u} first=${3} />
  </div>`}function kc(){let{items:t}=Nt(Le),{data:e,error:o}=So(),n=at.value?void 0:e,s=is.value-de.value.length,r=a`<label class="row faint"
    ><input
      type="checkbox"
      checked=${ee()}
      onClick=${l=>(l.preventDefault(),setTimeout(to))}
    />Notify me</label
  >`,i=a`${n&&a`<${sa} status=${n} />`}
    <${Rn} title="Problems" items=${de.value} each=${wc} />
    ${s>0&&a`<p class="faint">${N(`\`taskweb doctor\` lists ${s} more.`)}</p>`}
    <${vc} needing=${t} inbox=${o?void 0:n?.inbox} />
    ${!t.length&&!de.value.length&&a`<div class="blank">
        <${P} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, permissions, reviews and whatever has gone wrong are listed here.</p>
      </div>`}`;return a`<${Et}
    label="Needs attention"
    heading=${a`<h2>Needs attention</h2>`}
    tools=${r}
    close=${()=>V({side:null})}
  >
    ${e||o?i:a`<div class="blank loading" role="status">Loading…</div>`}
  <//>`}var yc=200,kt=({line:t,removed:e})=>`${e?"removed line":"line"} ${t}`,Eo=t=>`${t.commit} ${kt(t)} ${t.path}`,Sc=(t,e)=>t.path.localeCompare(e.path)||t.line-e.line;function Ao({path:t,line:e,removed:o,code:n,text:s}){let r=`\`${t}:${e}\`${o?" (a removed line, by its old number)":""}`,i=n.trim()&&`    ${n.trim().slice(0,yc)}`;return[r,i,s.trim()].filter(Boolean).join(`

`)}function $a(t,e=""){let o=$t(`comments/${t}`),n=()=>JSON.parse(o.value||"[]"),s=l=>o.value=l.length?JSON.stringify(l.sort(Sc)):"",r=l=>n().filter(c=>Eo(c)!==Eo(l)),i=()=>n().filter(({text:l})=>l.trim());return{commit:e,on:l=>n().filter(c=>c.commit===e&&c.path===l),written:()=>i().filter(l=>l.commit===e),earlier:()=>i().filter(l=>l.commit!==e),put:l=>s([...r(l),l]),remove:l=>s(r(l)),forget(l){let c=new Map(l.map(u=>[Eo(u),u.text]));s(i().filter(u=>c.get(Eo(u))!==u.text))}}}function ha({comment:t,comments:e,leave:o}){let n=kt(t),s=()=>(o(),e.remove(t)),r=({currentTarget:l})=>e.put({...t,text:l.value});function i(l){l.isComposing||!(Zo(l)||l.key==="Escape")||(l.preventDefault(),t.text.trim()?o():s())}return a`<div class="line-comment request-form" data-comment=${n}>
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
  </div>`}var xc={added:"+",removed:"\u2212"},ba={ArrowUp:-1,ArrowDown:1,PageUp:-20,PageDown:20,Home:-1/0,End:1/0},Mo=t=>({line:t.new??t.old??0,removed:t.kind==="removed"});function Tc(t,e,o){let n=o===1,[s,{kind:r,spans:i,left_out:l}]=[Mo(t),t],c=a`<span>${t.old}</span><span>${t.new}</span>`,u=e&&s.line?a`<button
          class="gutter"
          tabindex=${n?0:-1}
          aria-label=${`Comment on ${kt(s)}`}
          data-gutter=${kt(s)}
          onClick=${e}
        >
          ${c}
        </button>`:a`<span class="gutter">${c}</span>`,p=i.map(([m,f])=>m?a`<span class=${m}>${It(f)}</span>`:It(f)),d=l&&a`<span class="control">${g(l,"more character")}</span>`;return a`<div key=${o} class="diff-line" data-line=${r}>
    ${u}<span class="sign">${xc[r]}</span><code>${p}${d}</code>
  </div>`}function _c(t){let e=t.currentTarget;if(!ba[t.key])return;let o=[...e.querySelectorAll("button.gutter")],n=o.indexOf(t.target);n<0||(t.preventDefault(),o[Math.max(0,Math.min(n+ba[t.key],o.length-1))].focus())}function ga({path:t,lines:e,comments:o}){let n=K(null),s=K(""),r=m=>n.current?.querySelector(m)?.focus(),i=m=>r(`[data-comment="${m}"] textarea`);St(()=>{s.current&&i(s.current),s.current=""});let l=(m,f)=>()=>{let $=kt(Mo(m));if(f.on(t).some(w=>kt(w)===$))return i($);s.current=$;let b=m.spans.map(([,w])=>w).join("");f.put({...Mo(m),commit:f.commit,path:t,code:b,text:""})},c=q(()=>e?.map((m,f)=>Tc(m,o&&l(m,o),f)),[e,o?.commit]),u=new Map(o?.on(t).map(m=>[kt(m),m]));if(!e&&!u.size)return null;function p(m){let f=u.get(m);return u.delete(m),f?a`<${ha} key=${m} comment=${f} comments=${o} leave=${()=>r(`[data-gutter="${m}"]`)} />`:[]}let d=(e??[]).flatMap((m,f)=>[c?.[f],p(kt(Mo(m)))].flat());return a`<div class="diff-lines" ref=${n} onKeyDown=${_c}>
    ${[...d,...[...u.keys()].map(p)]}
  </div>`}var Cc={added:"New",deleted:"Deleted",renamed:"Renamed"},Rc={100644:"a plain file",100755:"an executable file",12e4:"a link",16e4:"a submodule"},wa=(t,e)=>mt(`${Kt(t)}/changes?${new URLSearchParams(e)}`);function En({id:t,version:e},o=!1){return R(()=>wa(t,{folded:o}).catch(s=>{if(s instanceof j&&s.code==="task_invalid_state")return null;throw s}),[e,o])}function va(t,e){let[o,n]=k([]),s=o.length>t.length?o:t;return{items:s,more:i=>C(i,async()=>n([...s,...await e(s.length)]))}}var ka=({added:t,removed:e})=>a`<span class="line-counts">
    <span data-line="added">+${v(t)}</span>
    <span data-line="removed">−${v(e??0)}</span>
  </span>`;function Oc({former_path:t,modes:e,added:o,clipped:n,length:s}){let[r,i]=(e??[]).map(l=>Rc[l]??l);return[t&&["It was named ",a`<code>${It(t)}</code>`,"."],e&&`It was ${r}, and is now ${i}.`,o===null&&"It is a binary file, so it has no lines to show.",n&&`${s?"Some of its changes":"Its changes"} were too large to keep here.`].filter(Boolean)}function Ec({file:t,load:e,comments:o}){let{path:n,length:s,added:r,removed:i,change:l}=t,{items:c,more:u}=va(t.lines,b=>e({path:n,start:b})),[p,d]=k(!1),m=c.length>0&&!p,f=b=>c.length?d(m):u(b),$=a`<code class="file-path">${It(n)}</code>
    ${l&&a`<span class="tag">${Cc[l]}</span>`}<span class="spacer"></span>
    ${r||i?a`<${ka} added=${r} removed=${i} />`:null}`;return a`<li class="diff-file" data-path=${n}>
    ${s?a`<button class="file-title" aria-expanded=${m} onClick=${it(f)}>
            <${x} name=${m?"down":"right"} />${$}
          </button>`:a`<div class="file-title"><span class="icon"></span>${$}</div>`}
    ${Oc(t).map(b=>a`<p class="file-remark">${b}</p>`)}
    <${ga} path=${n} lines=${m?c:void 0} comments=${o} />
    ${m&&c.length<s&&a`<button class="button quiet more-lines" onClick=${it(u)}>
        Show more (${g(s-c.length,"line")} left)
      </button>`}
  </li>`}function An({id:t,diff:e,comments:o,folded:n,children:s}){let{attempt:r,commit:i,total:l}=e,c=f=>wa(t,{attempt:r,commit:i,...f}),u=async f=>(await c({start:f})).files,{items:p,more:d}=va(e.files,u),m=a`<${ka} added=${e.added} removed=${e.removed} />
    <code class="faint" title=${`Commit ${i}`}>${i.slice(0,8)}</code>`;return a`<${Z} title="Changes" count=${l} tool=${m}>
    ${e.clipped&&a`<p class="callout" data-look="held">These changes are too large to keep whole. Git has all of them, in that commit.</p>`}
    ${o&&l>0&&a`<p class="faint">Press a line’s number to comment on it.</p>`}
    <ul class="diff-files">
      ${p.map(f=>a`<${Ec} key=${f.path} file=${f} load=${c} comments=${o} />`)}
    </ul>
    ${!n&&p.length<l&&a`<button class="button quiet unfold" onClick=${it(d)}>
        Show more (${g(l-p.length,"file")} left)
      </button>`}
    ${s}
  <//>`}function Ac({task:t}){let[e,o]=k(!0),{data:n,error:s}=En(t,e);return s?a`<p class="form-error" role="alert">${s.message}</p>`:n?.total?a`<${An} key=${n.commit} id=${t.id} diff=${n} folded=${e}>
    <button class="button quiet unfold" onClick=${()=>o(!e)}>
      ${e?"Show":"Hide"} the
      diff${n.files.length<n.total&&e&&` of all ${v(n.total)} files`}
    </button>
  <//>`:null}var ya=({task:t})=>t.request?.kind!=="review"&&a`<${Ac} task=${t} />`;var Sa="What should the agent change?";function Mc({task:t,comments:e,loaded:o}){let{decide:n,unread:s}=Co({task:t}),r=Tn({task:t}),[i,l]=[r.field.value,e.written()],c=o?e.earlier():[],u=r.outdated||c.length>0,p=[i.trim(),...l.map(Ao)].filter(Boolean).join(`

`),d=!!p&&o&&!u&&!s;async function m(){d&&(await n(`Sent back ${h(t.id)}`,"request_changes",p),r.clear(i),e.forget(l))}let f=()=>n(`Approved ${h(t.id)}`,"approve_work");function $(I){r.set(I.filter(Boolean).join(`

`)),e.forget(c)}let b=()=>$([i,...c.map(Ao)]),w=()=>$(r.outdated?[]:[i]),T=l.length?` with ${g(l.length,"comment")}`:"";return a`<form class="request-form review-form" ...${At(m)}>
    <textarea rows="1" aria-label=${Sa} placeholder=${Sa} ...${r.field} />
    ${c.length>0&&a`<pre class="request-text" tabindex="0">${c.map(Ao).join(`

`)}</pre>`}
    ${u&&a`<${_n} noun="version" keep=${b} discard=${w} />`}
    <div class="row wrap">
      <${Ro} label="Approve" run=${f} primary=${!p} disabled=${!o||s} />
      <button class=${`button ${d?"primary":""}`} disabled=${!d}>
        Send back${T}
      </button>
      ${p&&a`<span class="faint">Approving sends none of this.</span>`}
    </div>
  </form>`}function xa({task:t,whole:e,children:o}){let{data:n,error:s}=En(t),r=$a(t.id,n?.commit),i=t.work?.commit,l=n!==void 0&&i&&n?.commit!==i;return a`<section class=${`review ${t.work?"wide":""}`} aria-label="Review">
    <div class="callout request" data-look="review">
      <${Cn} request=${t.request} />
      <p class="plain-text request-text" tabindex="0">${N((e??t.request).text)}</p>
    </div>
    ${o} ${s&&a`<p class="form-error" role="alert">${s.message}</p>`}
    ${l?a`<p class="faint">
            No changes are recorded for this work. Git has it at <code>${i}</code>.
          </p>`:n&&a`<${An}
            key=${n.commit}
            id=${t.id}
            diff=${n}
            comments=${S.value?r:void 0}
          />`}
    ${S.value&&a`<${Mc} task=${t} comments=${r} loaded=${n!==void 0} />`}
  </section>`}var Mn=4e3;function Lc(t){let e=[];for(;t.length>Mn;){let o=t.slice(0,Mn),n=Mn-+/[\ud800-\udbff]$/.test(o),s=o.lastIndexOf(`
`)+1||o.lastIndexOf(" ")+1||n;e.push(t.slice(0,s)),t=t.slice(s)}return[...e,t]}var Ta=t=>`\u2026 ${v(t)} bytes left out \u2026`,Ln=class{conversation=G({entries:[]});log=G("");error=G("");started=G(!1);#e=[];#o=new Map;#t="";#n=0;#s="";receive(e){if(e.type==="attempt"&&(this.error.value=""),e.reset)[this.#e,this.#o,this.#t]=[[],new Map,""],this.started.value=!0;else if(e.type==="error")this.error.value=e.error.message;else if(this.started.peek())e.type==="activity"?this.#a(e):e.type==="log"&&this.#i(e);else return}#a({entries:e,omitted:o,offset:n,more:s}){o&&this.#r({id:` ${n}`,kind:"remark",time:0,text:Ta(o)});for(let r of e)this.#r(r);s||(this.conversation.value={entries:this.#e})}#r(e){let o=this.#e,n=this.#o.get(e.id)??o.length;if(e.kind==="tool")o[n]=e;else{let s=o[n],[r,...i]=Lc((s?.text??"")+(e.text??""));o[n]={...s??e,text:r};for(let l of i)n=o.push({...e,text:l,continues:!0})-1}this.#o.set(e.id,n)}#i({text:e,tail:o}){this.#t+=e,o&&(this.#s=(o.omitted?`
${Ta(o.omitted)}
`:"")+o.text),!(this.#t.length<this.#n)&&(this.#n=this.#t.length,this.log.value=this.#t+this.#s)}};function _a(t,e){let o=q(()=>new Ln,[t,e]);return St(()=>{let n=rs(s=>{let r=s.attempt?.number??s.attempt??e;s.task_id===t&&r===e&&o.receive(s)});return Fo({type:"watch_task",task_id:t,attempt:e}),()=>{n(),Fo({type:"watch_task",task_id:null})}},[o]),o}var Ic=8,In=t=>t.scrollHeight-t.scrollTop-t.clientHeight<Ic;function Dn({label:t,length:e,size:o,draw:n}){let s=K(null),r=K({size:o,start:0,end:0,cut:!1,follows:!0,fromEnd:0}).current,i=We(),l=!s.current||In(s.current)&&!r.fromEnd;r.follows=l&&!r.cut,r.follows&&(r.start=Math.max(e-r.size,0)),l&&(r.end=(r.follows?e:r.end)+o),r.cut=r.end<e,St(()=>{let d=s.current;(r.follows||r.fromEnd)&&(d.scrollTop=d.scrollHeight-r.fromEnd),r.fromEnd=0});let c=({currentTarget:d})=>In(d)!==r.follows&&i();function u(){let d=s.current;r.start=Math.max(r.start-o,0),In(d)&&(r.size+=o),r.fromEnd=d.scrollHeight-d.scrollTop,i()}function p(){r.cut=!1,s.current?.scrollTo(0,s.current.scrollHeight),s.current?.focus({preventScroll:!0}),i()}return a`<div class="log-view">
    <div
      class="log-view-box"
      ref=${s}
      role="log"
      aria-live="off"
      aria-label=${t}
      tabindex="0"
      onScroll=${c}
    >
      ${r.start>0&&a`<button class="button quiet" onClick=${u}>Show earlier</button>`}
      ${n(r.start,r.end)}
    </div>
    ${!r.follows&&a`<button class="button log-view-latest" onClick=${p}>
        <${x} name="down" />Latest
      </button>`}
  </div>`}var Dc=60,Nc=2e4,Pc=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,Fc={pending:["Waiting","blocked"],running:["Running","in_progress"],completed:["Done","completed"],failed:["Failed","failed"],unfinished:["Unfinished","abandoned"]},qc=t=>t.split("\r").findLast(Boolean)??"",Nn=t=>t.replace(Pc,"").split(`
`).map(qc).join(`
`);function jc({title:t,text:e,time:o,outcome:n="pending"},s){let r=!s&&(n==="pending"||n==="running"),[i,l]=Fc[r?"unfinished":n],c=a`<${P} look=${l} />
    <span class="tool-title">${t??"A tool"}</span>
    <span class="tool-outcome" data-look=${l} title=${rt(o)}>${i}</span>`;return e?a`<details>
    <summary class="tool-call">${c}</summary>
    <pre>${Nn(e)}</pre>
  </details>`:a`<div class="tool-call">${c}</div>`}var Bc=({entry:t,running:e})=>q(()=>a`<div class="entry" data-kind=${t.kind}>
        ${t.by&&!t.continues&&a`<${X} name=${t.by} />`}
        ${t.kind==="tool"?jc(t,e):a`<p class="plain-text" dir="auto">${Nn(t.text??"").trim()}</p>`}
      </div>`,[t,e]);function Ca({id:t,number:e,running:o}){let n=_a(t,e),[s,r]=k(!1),[{entries:i},l]=[n.conversation.value,n.log.value],c=n.error.value,u=(f,$)=>i.slice(f,$).map((b,w)=>a`<${Bc} key=${f+w} entry=${b} running=${o} />`),p=(f,$)=>a`<pre>${Nn(l.slice(f,$))}</pre>`,d=i.length>0,m=n.started.value&&!d&&!l;return a`${d&&a`<${Dn}
      label=${`Conversation of attempt ${e}`}
      length=${i.length}
      size=${Dc}
      draw=${u}
    />`}
  ${d&&l&&a`<button class="button quiet unfold" onClick=${()=>r(!s)}>
      ${s?"Hide the log":"Show the log"}
    </button>`}
  ${l&&(s||!d)&&a`<${Dn}
      label=${`Log of attempt ${e}`}
      length=${l.length}
      size=${Nc}
      draw=${p}
    />`}
  ${m&&a`<p class="faint">${o?"No output yet.":"It printed nothing."}</p>`}
  ${c&&a`<p class="form-error" role="alert">${c}</p>`}`}function Ra({id:t,job:e}){let o=`message/${t}`,{field:n,isEmpty:s,send:r}=Zt(o),[i,l]=k(!1),c=e?.takes_messages;if(!c&&s&&!i)return null;let u=!c&&Xt.value!==null,p=m=>Pt("send_message",{task_id:t,text:m,attempt:e?.attempt},{source:o}),d=m=>Ve(t,m,o);return a`<form class="note-form" ...${At(()=>r(u?d:p))}>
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
  </form>`}var Wc={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]};function Uc({agent_name:t,tokens:e,cost_usd:o}){if(!t&&e===void 0&&o===void 0)return"";let n=o===void 0?"cost unknown":he(o);return[t,e!==void 0&&g(e,"token"),n].filter(Boolean).join(" \xB7 ")}function Hc({id:t,attempt:e,job:o,open:n,toggle:s}){let{number:r,started_at:i,ended_at:l,gist:c}=e,[u,p]=Wc[e.outcome],d=e.outcome==="running",m=Uc({...e,...o});return a`<li class=${d?"run is-running":"run"}>
    <button class="run-title" aria-expanded=${n} title=${e.agent} onClick=${s}>
      <${P} look=${p} /><b>Attempt ${r}</b>
      <span class="clip">${u}${l&&` after ${ft(l-i)}`}</span>
      <span class="spacer"></span><${W} time=${i} />
    </button>
    ${m&&a`<p class="run-reason run-usage">${m}</p>`}
    ${c&&a`<p class="run-reason plain-text">${c}</p>`}
    ${n&&a`<${Ca} id=${t} number=${r} running=${d} />`}
    ${d&&o&&a`<${Ue} job=${o} />`}
  </li>`}function Oa({task:t,detail:e}){let[o,n]=[!!e,xs.value.get(t.id)],{data:s}=R(async()=>o?B("list_attempts",{task_id:t.id}):void 0,[t.version,t.stale,o,n?.attempt]),[r,i]=k(void 0),l=q(()=>a`<${ya} task=${t} />`,[t]),c=s?.attempts.toReversed()??[],[u,...p]=c;if(!u)return null;let d=r??u.number,m=b=>C(b.currentTarget,()=>H(`Stopped ${h(t.id)}`,"stop_run",{task_id:t.id,attempt:u.number,force:!0},{final:!0})),f=t.status==="in_progress"&&t.started_at===u.started_at,$=b=>a`<${Hc}
      key=${b.number}
      id=${t.id}
      attempt=${b}
      job=${n?.attempt===b.number?n:void 0}
      open=${b.number===d}
      toggle=${()=>i(b.number===d?0:b.number)}
    />`;return a`<${Z}
      title="Attempts"
      count=${c.length}
      tool=${S.value&&f&&a`<button class="button" onClick=${m}>Stop</button>`}
    >
      <ul>
        ${$(u)}
        ${S.value&&a`<li class="run"><${Ra} id=${t.id} job=${f?n:void 0} /></li>`}
        ${p.map($)}
      </ul> <//
    >${l}`}var Ea=200,Kc=700,Aa=({safe:t,text:e})=>t?a`<div class="markdown" dangerouslySetInnerHTML=${{__html:t}}></div>`:a`<p class="plain-text">${e}</p>`,Gc=({detail:t})=>t?.task.notice&&a`<p class="faint">${t.task.notice}</p>`;function Yc({task:t}){let e=(s,r)=>a`<button
      class="tag clip"
      title=${`Filter by this ${s}`}
      onClick=${()=>Fe(s,r)}
    >
      ${r}
    </button>`,o=s=>s&&a`<${W} time=${s} />`,n=Object.entries({Owner:t.owner&&a`<${X} name=${t.owner} />`,Priority:a`${xt[t.priority]} <span class="faint">P${t.priority}</span>`,Parent:t.parent&&a`<${F} id=${t.parent} />`,Labels:t.labels?.length&&t.labels.map(s=>e("label",s)),Phase:t.phase&&e("phase",t.phase),"Not before":t.not_before&&rt(t.not_before),Created:o(t.created_at),Started:o(t.started_at),"Lease ends":t.lease_expires_at&&rt(t.lease_expires_at),"Kept work":t.work?.place&&a`<span class="plain-text">${t.work.place}</span>`,Completed:o(t.completed_at)}).filter(([,s])=>s);return a`<dl class="properties">
    ${n.map(([s,r])=>a`<dt>${s}</dt>
          <dd>${r}</dd>`)}
  </dl>`}function Pn({task:t,detail:e,field:o,title:n=gt(o)}){let[s,r]=k(!1),i=(e?.task??t)[o];if(!i)return null;let l=!s&&i.length>Kc,c=()=>{r(!0),e?.cut[o]&&e.loadWhole(o)};return a`<${Z} title=${n}>
    <div class=${l?"folded":""} onFocusIn=${c}>
      <${Aa} safe=${e?.html[o]} text=${i} />
    </div>
    ${(l||e?.cut[o])&&a`<button class="button quiet unfold" onClick=${c}>Show all</button>`}
  <//>`}function Vc({id:t}){let e=`note/${t}`,{field:o,isEmpty:n,send:s}=Zt(e),r=i=>Ve(t,i,e);return a`<form class="note-form" ...${At(()=>s(r))}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      ...${o}
    />
    ${!n&&a`<button class="button primary">Add note</button>`}
  </form>`}function zc({task:t,detail:e}){let o=(e?.task??t).notes??[],n=S.value&&!t.gone&&t.state!=="invalid",s=e?.cut.notes??o.length;if(!s&&!n)return null;let r=`Show ${g(s-o.length,"earlier note")}`;return a`<${Z} title="Notes" count=${s}>
    <${Se} detail=${e} part="notes" label=${r} />
    ${o.map((i,l)=>a`<article class="note">
          <div class="row">
            <${X}
              name=${i.author||"unknown"}
            />${i.time?a`<${W} time=${i.time} />`:null}
          </div>
          <${Aa} safe=${e?.html.notes[l]} text=${i.text} />
        </article>`)}
    ${n&&a`<${Vc} key="form" id=${t.id} />`}
  <//>`}function Jc({task:t,detail:e}){let o=Object.entries((e?.task??t).metadata??{});return!o.length&&!e?.cut.metadata?null:a`<${Z} title="Metadata">
    <dl class="properties">
      ${o.map(([n,s])=>a`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof s=="string"?s:JSON.stringify(s)}
            </dd>`)}
    </dl>
    <${Se} detail=${e} part="metadata" label="Show all" />
  <//>`}function Xc({task:t}){let{data:e}=R(()=>Bt({task_id:t.id,limit:Ea}),[t.version,t.state]);if(!e?.entries.length)return null;let o=({position:n,time:s,actor:r,verb:i,detail:l})=>a`<li key=${n} class="history-row">
      <span><b>${r}</b> ${i} this${l&&`: ${Vt(l)}`}</span
      ><${W} time=${s} />
    </li>`;return a`<${Z} title="History">
    <${U} items=${e.entries.toReversed()} each=${o} />
    ${e.more&&a`<p class="faint">These are the latest ${Ea} changes.</p>`}
  <//>`}function Zc({task:t,detail:e}){if(!t.request)return null;let{kind:o,asked_at:n}=t.request,s=e?.task.request?.asked_at===n?e:void 0,r=s?.task.request;return o!=="review"?a`<${fa} task=${t} whole=${r} />`:a`<${xa} key=${n} task=${t} whole=${r}>
    <${Pn} field="result" title="Summary" task=${t} detail=${s} />
  <//>`}var Ma=[Zc,hr,Gc,Oa,Yc,Bs,gr,t=>t.task.request?.kind!=="review"&&a`<${Pn} field="result" ...${t} />`,t=>a`<${Pn} field="description" ...${t} />`,wr,vr,kr,zc,Jc,Xc];var La=["Abandon","Delete"],Qc=["Approve","Send back"],Lo=()=>L([]);function Ia({chosen:t}){let e=t.length>1,o=t[0]?.request?.kind==="review"?[...La,...Qc]:La,n=S.value?Xe(t).filter(({action:s})=>e||!o.includes(s.label)):[];return a`<div class="side-actions row wrap">
    ${n.map(({action:s,ids:r})=>a`<button
          key=${s.label}
          class="button"
          title=${s.key&&`${s.label} (${s.key})`}
          onClick=${it(i=>qt(s,r,i))}
        >
          ${s.label}${e&&a` <span class="faint">${r.length}</span>`}
        </button>`)}
  </div>`}function Da(){return a`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:e})=>Q({title:"Task actions",anchor:e,choices:()=>oe(ve(),{anchor:e})})}
  >
    <${x} name="more" />
  </button>`}function tu({task:t}){let e=!t.gone&&t.state!=="invalid",{data:o,error:n}=$r(t.id,e),s=()=>Ze(t.id),r=fe.value==="attention"&&a`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${Lo}>
      <${x} name="left" />
    </button>`;return a`<${Et}
    label="Task"
    heading=${a`${r}<span class="id">${h(t.id)}</span><${Ot} task=${t} />`}
    tools=${a`${S.value&&e&&a`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${s}><${x} name="edit" /></button>`}<${Da} />`}
    close=${Lo}
  >
    <h2 class="side-title">${N(t.subject)}</h2>
    <${Ia} chosen=${[t]} />
    ${n&&!o&&a`<p class="form-error" role="alert">${n.message}</p>`}
    ${Ma.map(i=>a`<${i} task=${t} detail=${e?o:void 0} />`)}
  <//>`}var eu=()=>a`<${Et}
    label="Selection"
    heading=${a`<h2>${Je(E.value)} selected</h2>`}
    tools=${a`<${Da} />`}
    close=${Lo}
  >
    <${Ia} chosen=${Mt()} />
    <${U}
      first=${20}
      items=${E.value}
      each=${t=>a`<li key=${t}><${F} id=${t} /></li>`}
    />
  <//>`,ou=({id:t})=>a`<${Et} label="Task" heading=${a`<span class="id">${h(t)}</span>`} close=${Lo}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${at.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function nu(){let[t,...e]=E.value;if(e.length)return a`<${eu} />`;let o=Tt(t);return o?a`<${tu} key=${t} task=${o} />`:a`<${ou} id=${t} />`}var su={running:["Running","in_progress"],paused:["Paused","held"],finishing:["Finishing up","completed"]},Pa={pause:{leadsTo:"paused",words:"Asked to pause"},resume:{leadsTo:"running",words:"Asked to resume"},finish:{leadsTo:"finishing",words:"Asked to finish up"}},ru=1e4,re=G({});function au(t,{action:e,jobs:o,time:n}){return(e==="jobs"?t.job_count===o:t.state===Pa[e].leadsTo)||t.seen_at>n+ru}function Fa(){let t=Object.entries(re.peek()).filter(([e,o])=>{let n=Xt.peek()?.find(s=>s.id===e);return n&&!au(n,o)});re.value=Object.fromEntries(t)}Xt.subscribe(Fa);var qa=({id:t},e,o,n)=>C(e,async()=>{let{result:s}=await Pt("control_runner",{runner:t,action:o,jobs:n});re.value={...re.value,[t]:s},Fa()}),iu=({action:t,jobs:e=0})=>t==="jobs"?`Asked for ${g(e,"job")}`:Pa[t].words;function lu({cost_usd:t,tokens:e,unpriced:o,budget_usd:n}){return[t===void 0?"Cost unknown":`${he(t)} spent`,t!==void 0&&o&&`${g(o,"attempt")} of unknown cost`,e!==void 0&&g(e,"token"),n&&`budget ${he(n)}`].filter(Boolean).join(" \xB7 ")}function cu({runner:t}){let e=re.value[t.id]?.jobs,o=Array.from({length:t.max_job_count},(s,r)=>r+1),n=({currentTarget:s})=>qa(t,s,"jobs",Number(s.value));return a`<label class="row job-count">
    Jobs at once
    <select class="button" value=${e??t.job_count} onChange=${n}>
      ${o.map(s=>a`<option value=${s}>${s}</option>`)}
    </select>
  </label>`}function uu({runner:t}){let e=(n,s,r,i)=>a`<button
      key=${n}
      class="button"
      title=${r}
      disabled=${i}
      onClick=${it(l=>qa(t,l,n))}
    >
      ${s}
    </button>`,{state:o}=t;return a`<div class="row wrap runner-controls">
    ${o==="running"?e("pause","Pause","Start no more tasks for now. Running ones go on."):e("resume","Resume","Start tasks again")}
    ${e("finish","Finish up","End once the running tasks have",o==="finishing")}
    <span class="spacer"></span>
    ${t.max_job_count>1&&a`<${cu} runner=${t} />`}
  </div>`}var Na=({label:t,runner:{jobs:e,seen_at:o},ids:n})=>a`<ol class="short-list" aria-label=${t}>
    ${n.map(s=>{let r=e.find(({task_id:i})=>i===s);return a`<li key=${s} class="runner-job">
        <${F} id=${s} />${r&&a`<${Ue} job=${{...r,seen_at:o}} />`}
      </li>`})}
  </ol>`;function du({runner:t}){let{agent:e,host:o,jobs:n,merge_queue:s}=t,[r,i]=su[t.state],l=re.value[t.id],c=n.map(u=>u.task_id).filter(u=>!s.includes(u));return a`<section class="section runner" aria-label=${`Runner ${e}`}>
    <div class="row">
      <b class="clip" title=${t.id}>${e}</b><span class="spacer"></span>
      <span class="state" role="status" data-look=${l?"blocked":i}>
        ${l?`${iu(l)}\u2026`:a`<${P} look=${i} />${r}`}
      </span>
    </div>
    <p class="runner-facts">
      On ${o}, started <${W} time=${t.started_at} />
      ${t.label&&`, for tasks labelled ${t.label}`}
    </p>
    ${S.value&&a`<${uu} runner=${t} />`}
    <p class="runner-facts">${lu(t)}</p>
    ${t.why&&a`<p class="callout plain-text" data-look=${i}>${t.why}</p>`}
    <h3>Jobs <span class="faint">${n.length} of ${t.job_count}</span></h3>
    <${Na} label="Jobs" runner=${t} ids=${c} />
    ${s.length>0&&a`<h3>Merge queue <span class="faint">${s.length}</span></h3>
        <${Na} label="Merge queue" runner=${t} ids=${s} />`}
  </section>`}function pu(){let{ready:t=0,approved:e=0}=Ts()??{},o=[t>0&&`${g(t,"task")} can start.`,e>0&&`The work of ${g(e,"task")} is approved, and not merged yet.`];return a`<div class="blank">
    <h2>No runner is at work</h2>
    <p>${o.filter(Boolean).join(" ")||"A runner starts an agent on each ready task."}</p>
    ${De&&a`<p>To start one, run this in your project’s folder:</p>
        <pre class="runner-command"><code>${_.command} run --agent claude</code></pre>`}
  </div>`}function mu(){let t=Xt.value,e=bt.value==="live"?"":"They show again once the server answers.";return a`<${Et}
    label="Runners"
    heading=${a`<h2>Runners</h2>`}
    close=${()=>V({side:null})}
  >
    ${!t&&a`<p class="faint">${e}</p>`}
    ${t?.length===0&&a`<${pu} />`}
    ${t?.map(o=>a`<${du} key=${o.id} runner=${o} />`)}
  <//>`}var fu="spec-kit, Kiro, OpenSpec, Beads, Task Master, Backlog.md, Ralph, superpowers and Cursor",$u=`- [x] T1 Design the page
- [ ] T2 Build it (depends on T1)
- [ ] T3 Ship it (after T2)`,Ee=G(!1),Io=G(null);async function Do(t,e=()=>({})){Ee.value=!0,Io.value=null;try{let{result:o}=await Jn(`/home/${t}`,await e());location.assign(ut(o.store))}catch(o){if(!(o instanceof j))throw o;Io.value={way:t,message:o.message}}finally{Ee.value=!1}}var hu=()=>no(t=>Do("plan",()=>ye(t)));function Wa({plan:t}){let e=o=>{let n=o.dataTransfer;n?.types.includes("Files")&&(o.preventDefault(),o.stopPropagation(),document.documentElement.classList.toggle("dropping",o.type==="dragover"),o.type==="drop"&&Do("plan",()=>ye(oo(n.files))))};return t?{onDragOver:e,onDragLeave:e,onDrop:e}:{}}var bu=t=>t?.scrollIntoView({block:"nearest"}),Ua=({way:t})=>Io.value?.way===t&&a`<p class="form-error" role="alert" ref=${bu}>${Io.value.message}</p>`;function gu(){let[t,e]=k("");return a`<form class="store plan-form" onSubmit=${n=>{n.preventDefault(),Do("plan",()=>({content:t}))}}>
    <h3>Drop or paste a plan</h3>
    <label class="field">
      A Markdown checklist, a CSV table, or a file from any of these tools
      <textarea
        aria-label="Text of the plan"
        spellcheck=${!1}
        placeholder=${$u}
        value=${t}
        onInput=${n=>e(n.currentTarget.value)}
      ></textarea>
    </label>
    <${Ua} way="plan" />
    <div class="row">
      <button class="button primary" disabled=${Ee.value||!t.trim()}>
        Show the plan
      </button>
      <button type="button" class="button" disabled=${Ee.value} onClick=${hu}>
        Choose a file…
      </button>
    </div>
  </form>`}var ja=({way:t,title:e,action:o,children:n})=>a`<div class="store offer">
    <h3>${e}</h3>
    <p class="faint">${n}</p>
    <${Ua} way=${t} />
    <button class="button" disabled=${Ee.value} onClick=${()=>Do(t)}>${o}</button>
  </div>`,Ba=({title:t,command:e,children:o})=>a`<div>
    <h3>${t}</h3>
    <p class="faint">${o}</p>
    <pre><code>${e}</code></pre>
  </div>`;function Ha({offers:t,first:e,awaitsLists:o}){if(!t.demo){let n=_.read_only?"This server only reads.":"An administrator can add one.";return e&&a`<section class="first">
        <h2>Nothing to show yet</h2>
        <p class="lead">Plans and stores appear here as soon as you can view one. ${n}</p>
      </section>`}return a`<section class=${e?"first":""} aria-label="Ways to begin">
    <h2>${e?"See your plan as a live graph":"Add another"}</h2>
    <p class="lead">
      ${e&&"None has been found here yet. "}Plans from ${fu} appear by themselves.
    </p>
    <div class="ways">
      ${t.plan&&a`<${gu} />`}
      <${ja} way="demo" title="Look around first" action="Open the demo">
        Watch simulated agents work through a sample plan.
      <//>
      ${t.store_in&&a`<${ja} way="store" title="Begin with no tasks" action="Start a store">
          Makes a task folder in <b>${t.store_in}</b>, for you and your agents to fill.
        <//>`}
    </div>
    <div class="advice">
      <${Ba} title="See another project" command=${`${_.command} serve --port 0`}>
        Run this in its folder. It opens beside this page.
      <//>
      ${o&&a`<${Ba}
          title="See Claude Code’s tasks"
          command="CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude"
        >
          It keeps a list only when started like this. The list then appears here.
        <//>`}
    </div>
  </section>`}var wu=5;function vu({item:t,source:e,refresh:o}){let{task:n}=t,s=`${Kt(n.id,e.name)}?side=attention`,r=n.request?a`<${Oo}
        task=${n}
        full=${n}
        store=${e.name}
        open=${{href:s}}
        mayDecide=${e.can_edit}
        decided=${o}
      />`:a`<p class="plain-text">${N(xo(n)??"")}</p>`;return a`<${To} task=${n} item=${t} where=${e.title} open=${{href:s}}
    >${r}<//
  >`}function Ka({inbox:{items:t,stores:e},refresh:o}){let n=new Map(t.map(p=>[`${p.store}/${p.item.task.id}`,p])),{order:s,container:r}=_o([...n.keys()]);if(!e.length)return null;let i=e.reduce((p,d)=>p+d.total,0),l=s.slice(0,wu).flatMap(p=>n.get(p)??[]),c=l.map(({store:p,item:d})=>{let[m,f]=[`${p}/${d.task.id}`,e.find(({name:$})=>$===p)];return a`<${vu} key=${m} item=${d} source=${f} refresh=${o} />`}),u=e.map(({name:p,title:d,total:m})=>{let f=m-l.filter(({store:b})=>b===p).length,$=`${ut(p)}?side=attention`;return f>0&&a`<a class="button" href=${$}
        ><span class="clip">${v(f)} more in ${d}</span></a
      >`});return a`<section class="home-inbox" aria-label="Needs attention">
    <h2>Needs attention <span class="faint">${v(i)}</span></h2>
    <ul class="short-list inbox" ...${r}>
      ${c}
    </ul>
    ${i>l.length&&a`<div class="row wrap">${u}</div>`}
  </section>`}var ku=2e3,Fn=4,No=48,yu={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},qn=G(_.home),Ya=new URLSearchParams,[Su,Ga]=[0,0];async function Po(){let t=++Su;try{let e=await us(`/home?${Ya}`);t>Ga&&([Ga,qn.value]=[t,e]),bt.value="live"}catch(e){if(!(e instanceof j))throw e;bt.value=e.details.status===401?"signed-out":"lost"}}var Va=(t,e)=>()=>(Ya.set(t.id,String(e)),Po());function xu({names:t,busy:e}){let o=e?"An unnamed agent is working":"Nobody is working";if(!t.length)return a`<span class="faint">${o}</span>`;let n=t.length-Fn;return a`<span class="avatars"
      >${t.slice(0,Fn).map(s=>a`<${Fs} name=${s} />`)}</span
    >
    <span class="clip"
      >${t.slice(0,Fn).join(", ")}${n>0&&` and ${n} more`}</span
    >`}function Tu({counts:t,look:e}){let[o,n]=[Gt(t,e),os(e)];if(!o)return null;let s=n?Gt(t,n):0;return a`<span class="row" data-count=${e}>
    <${P} look=${e} /><b>${v(o)}</b>${le(e,o)}
    ${n&&s>0&&` (${v(s)} ${le(n,s)})`}
  </span>`}var _u=({store:{name:t,title:e,unreadable:o}})=>a`<li>
    <a class="store" href=${ut(t)}>
      <div class="row">
        <h3 class="clip">${e}</h3>
        <span class="spacer"></span>
        <${P} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function Cu({store:t,tagged:e}){if(t.unreadable)return a`<${_u} store=${t} />`;let{name:o,title:n,layout:s,counts:r,working:i,updated_at:l,problems:c,plan:u}=t,p=!u&&e&&yu[s];return a`<li>
    <a class="store" href=${ut(o)}>
      <div class="row">
        <h3 class="clip" title=${n}>${n}</h3>
        ${p&&a`<span class="tag">${p}</span>`}
        <span class="spacer"></span>
        <span class="faint">${g(Me(r),"task")}</span>
      </div>
      <${qs} counts=${r} />
      <div class="store-counts">
        ${es.map(d=>a`<${Tu} counts=${r} look=${d} />`)}
        ${c>0&&a`<span class="row"><${P} look="invalid" /><b>${g(c,"problem")}</b></span>`}
      </div>
      <div class="row">
        ${u?a`<span class="clip faint" title=${u.file}>${`${u.archived?"Archived ":""}${u.tool} plan`}</span>`:a`<${xu} names=${i} busy=${ie(r)>0} />`}
        <span class="spacer"></span>
        ${l?a`<${W} time=${l} />`:null}
      </div>
    </a>
  </li>`}function za({section:t}){let{kind:e,stores:o,total:n}=t,s=n-o.length,r=s>No?`${No} of ${v(s)}`:s;return a`<ul class="stores">
      ${o.map(i=>a`<${Cu} key=${i.name} store=${i} tagged=${e!=="lists"} />`)}
    </ul>
    ${s>0&&a`<button class="button unfold quiet" onClick=${Va(t,o.length+No)}>Show ${r} more</button>`}`}function Ru({section:t}){let e=t.stores.length>0;return a`<section class="finished" aria-label=${`Finished in ${t.title}`}>
    <button
      class="button unfold quiet"
      aria-expanded=${e}
      onClick=${Va(t,e?0:No)}
    >
      <${x} name=${e?"down":"right"} />${v(t.total)} finished or archived
    </button>
    ${e&&a`<${za} section=${t} />`}
  </section>`}function Ou({section:t}){return t.kind==="finished"?a`<${Ru} section=${t} />`:a`<section aria-label=${t.title}>
    <h2>${t.title}</h2>
    ${t.total||qn.value.unread_plans?a`<${za} section=${t} />`:a`<p class="faint">No plan here has work left.</p>`}
  </section>`}function Eu(){ys(ku,Po);let{sections:t,offers:e,watches_lists:o,inbox:n,unread_plans:s}=qn.value;et(()=>{s&&Po()},[s]);let r=o&&!t.some(({kind:i})=>i==="lists");return a`<main class="home" ...${Wa(e)}>
    <div>
      <${Ka} key="inbox" inbox=${n} refresh=${Po} />
      ${s>0&&a`<p key="unread" class="faint">Reading ${g(s,"more plan")}…</p>`}
      ${t.map(i=>a`<${Ou} key=${i.id} section=${i} />`)}
      <${Ha} key="begin" offers=${e} first=${!t.length} awaitsLists=${r} />
    </div>
  </main>`}function Au({entry:{position:t,time:e,actor:o,verb:n,detail:s,id:r,subject:i,count:l,undone:c}}){let u=({currentTarget:p})=>C(p,()=>ze(d=>H(`Undid a change to ${h(r)}`,"undo",{position:t,take_from:d})));return a`<li class="activity-entry" data-position=${t}>
    <${X} name=${o} /><span class="verb">${n}</span>
    <${F} id=${r} subject=${i} />
    <span class="faint clip detail"
      >${[l>1&&`and ${g(l-1,"more task")}`,Vt(s)].filter(Boolean).join(" \xB7 ")}</span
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
    <${W} time=${e} />
  </li>`}function Ja({history:{entries:t,more:e,loading:o,error:n,loadEarlier:s},passes:r}){let i=t.filter(c=>c.steps_cut||[c,...c.steps].some(({id:u})=>r(u))).reverse(),l=c=>a`<${Au} key=${c.position} entry=${c} />`;return a`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${e&&a`<button class="button quiet" onClick=${s}>Load earlier history</button>`}
      <button class="button" onClick=${ao}><${x} name="history" />Replay</button>
    </div>
    ${i.length?a`<div class="activity"><${U} first=${60} items=${i} each=${l} /></div>`:a`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var jn="No owner";function Mu(t,e){let o=new Map(Array.from(e,([s,{owner:r}])=>[s,r])),n=t.flatMap(({time:s,steps:r})=>r.map(i=>({...i,time:s})));for(let s of n.toReversed())s.owner??=o.get(s.id)||jn,s.former_owner!==void 0&&o.set(s.id,s.former_owner);return n}function Lu(t,e){let o=[],n=new Map;for(let{id:s,subject:r,status:i,owner:l,created:c,time:u}of Mu(t,e)){let p=n.get(s);if(p&&!i&&p.owner===jn&&(p.owner=l),!i&&(!p||p.owner===l))continue;p&&Object.assign(p,{end:u,outcome:i??"pending"}),n.delete(s);let d={id:s,subject:r,owner:l,start:u};!i||i==="in_progress"?(n.set(s,{...d,end:1/0,outcome:"in_progress"}),o.push(n.get(s))):!p&&!c&&["completed","failed","aborted"].includes(i)&&o.push({...d,start:Math.min(u,e.get(s)?.started_at??u),end:u,outcome:i})}return o}function Iu({id:t,subject:e,owner:o,status:n,started_at:s,completed_at:r,updated_at:i}){let l=n==="in_progress",c=l?1/0:r??i,u=s??(l?i:o&&n==="completed"?c:0);return u&&c?[{id:t,subject:e,owner:o??jn,start:u,end:c,outcome:n}]:[]}function Xa(t,e){let o=Lu(t,e),n=new Set(o.map(({id:r})=>r));return[...[...e.values()].flatMap(r=>n.has(r.id)?[]:Iu(r)),...o].sort((r,i)=>r.start-i.start)}function Za(t,e){let o=new Map;for(let s of t){let r=o.get(s.owner)??[],i=r.find(l=>l[l.length-1].end<=s.start);i||r.length===8?(i??r[7]).push(s):r.push([s]),o.set(s.owner,r)}let n=new Set(t.filter(({end:s})=>s>e-36e5).map(({owner:s})=>s));return[...o].sort(([s],[r])=>+n.has(r)-+n.has(s)||s.localeCompare(r,[],{numeric:!0}))}var Wn={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},Bn=1500,Qa=1e4,ti=110,oi=Pe("range"),ae=(t,{start:e,end:o})=>100*(Math.min(Math.max(t,e),o)-e)/(o-e);function ni(t){let e=oi.value??"";if(Object.hasOwn(Wn,e))return{start:t-Wn[e],end:t};let[o,n]=e.split("-").map(Number);return 0<o&&o<n&&n<2*t?{start:o,end:n}:void 0}function Du({start:t,end:e}){let[o,n]=k(null),s=({clientX:u,currentTarget:p})=>{let{left:d,width:m}=p.getBoundingClientRect();return Math.round(t+(e-t)*Math.min(1,Math.max(0,(u-d)/m)))},[r,i]=o?.toSorted((u,p)=>u-p)??[],l={onPointerDown(u){u.currentTarget.setPointerCapture(u.pointerId),n([s(u),s(u)])},onPointerMove:u=>{o&&n([o[0],s(u)])},onLostPointerCapture(){i-r>Math.max(1e3,(e-t)/200)&&V({range:`${r}-${i}`}),n(null)}},c=o&&{left:`${ae(r,{start:t,end:e})}%`,right:`${100-ae(i,{start:t,end:e})}%`};return{handlers:l,place:c}}function Nu(t,e){let o=ni(e);if(o)return o;let n=Math.min(e,Math.max(...t.map(r=>r.end))),s=Math.max(n-t[0].start,Qa)/100;return{start:Math.min(t[0].start,n-Qa)-s,end:n+s}}function Pu({span:t,period:e,now:o,width:n}){let{id:s,subject:r,start:i,end:l}=t,c=l===1/0&&Ne().get(s)?.stale?"stale":t.outcome,[u,p]=[ae(i,e),ae(Math.min(l,o),e)],d=c in ot?c:"abandoned",m=c in ot?ot[d].word:c==="pending"?"Released":"Removed",f=`${h(s)} ${pt(r)}
${m}, ${ft(Math.max(0,Math.min(l,o)-i))}, from ${rt(i)}`,$=(p-u)*n/100;return a`<a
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
  </a>`}function Fu({spans:t,now:e}){let{ref:o,width:n}=Jt(),s=Nu(t,e),r=Du(s),{step:i,times:l}=$o(s.start,s.end,n/ti),c=l.filter(d=>(100-ae(d,s))*n/100>ti/2),u=d=>({left:`${ae(d,s)}%`}),p=d=>a`<${Pu}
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
    ${Za(t,e).map(([d,m])=>a`<div class="lane" key=${d} role="group" aria-label=${d}>
          <${X} name=${d} />
          <div class="track">
            ${c.map(f=>a`<i style=${u(f)}></i>`)}${m.map(f=>a`<div class="bars">${f.map(p)}</div>`)}
          </div>
        </div>`)}
  </div>`}var qu=()=>a`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(Wn),null].map(t=>a`<button
          class="button quiet"
          aria-pressed=${oi.value===t}
          onClick=${()=>V({range:t})}
        >
          ${t??"All"}
        </button>`)}
  </div>`;function ei(t){let e=Ne().get(t);return!D.value||!!(e&&D.value(e))}function ju(){let t=ro();_t(1e3);let e=Date.now(),o=q(()=>Xa(t.entries,Ne()),[t.entries]),n=ni(e)??{start:0,end:1/0},s=o.filter(({id:r,start:i,end:l})=>l>=n.start&&i<=n.end&&ei(r));return a`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${s.length>Bn&&a`<span class="faint">The latest ${v(Bn)} of ${v(s.length)}</span>`}
        <span class="spacer"></span><${qu} />
      </div>
      ${s.length?a`<${Fu} spans=${s.slice(-Bn)} now=${e} />`:a`<p class="nothing">
              ${t.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${Ja} history=${t} passes=${ei} />
  </div>`}Pr();Lr();Ys();Ar();fr();document.documentElement.dataset.ready="";export{kc as Attention,pc as AwayBanner,Xl as Board,Eu as Home,Bl as Insights,nu as Panel,Ki as Replay,mu as Runners,rc as Table,ju as Timeline,wt as rewire,Qi as runCommand,ll as saveGraph};
