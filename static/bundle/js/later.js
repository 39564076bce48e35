/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as Ro,$a as z,A as bt,Aa as Ue,B as h,Ba as No,C as re,Ca as ue,Da as Fo,E as ko,Ea as jo,F as So,Fa as qo,H as se,I as je,Ia as W,J as It,Ja as Bo,K as Pt,Ka as de,L as Dt,La as me,M as xo,Ma as Wo,Na as He,O as Nt,Oa as Uo,P as et,Q as To,Qa as ot,R as _o,Ra as Ho,S as x,Sa as G,T as I,Ta as fe,U as gt,Ua as vt,V as Co,Va as Ko,W as qe,Wa as S,X as ae,Xa as it,Ya as $e,Z as ie,Za as U,_ as Eo,_a as Go,aa as le,ab as lt,b,ba as K,bb as P,c as J,ca as Be,cb as L,d as oe,da as pt,db as yt,e as Q,ea as Oo,eb as kt,f as st,fa as ut,fb as B,g as go,ga as ce,gb as zo,ha as Mo,ia as pe,ja as wt,k as R,ka as _,l as wo,la as Ft,m as Z,ma as jt,n as $t,na as j,o as ht,oa as M,p as ne,pa as Ao,q as O,qa as dt,r as a,ra as We,s as Fe,sa as qt,t as F,u as vo,ua as E,v as T,va as q,w as C,wa as Lo,x as tt,xa as Io,y as at,ya as Po,z as yo,za as Do}from"./chunk.js";var Yo=()=>globalThis.Notification?.permission==="granted",St=()=>!!qt.value&&Yo();async function he(){if(St())return void(qt.value=null);qt.value=null,await globalThis.Notification?.requestPermission(),Yo()?qt.value="on":G("This browser does not allow notifications here. Change that in its site settings.")}var Ke=t=>t&&(ce(t)||t.state==="invalid")&&K(t);function $r(t){if(!t||!St()||et.peek()||document.hasFocus())return;let e=t.flatMap(({before:s,after:i})=>i&&Ke(i)&&Ke(i)!==Ke(s)?[i]:[]),o=e.find(({stuck:s})=>!s)??e[0];if(!o)return;let n=e.length>1?`, and ${e.length-1} more`:"",r=new Notification(`${F[K(o)].word}: ${o.subject}`,{body:`${h(o.id)} in ${je.peek()?.title}${n}`,tag:`${je.peek()?.name}/${o.id}`});r.onclick=()=>{focus(),M([o.id])}}Co($r);var Vo=100,Ge=({keys:t})=>a`<span class="keys">${t.split(" ").map(e=>a`<kbd>${e}</kbd>`)}</span>`,hr=({choice:{label:t,hint:e,key:o,look:n,checked:r}})=>a`${r!==void 0&&a`<span class="tick" data-checked=${r}><${E} name="check" /></span>`}
    ${n&&a`<${q} look=${n} />`}<span class="clip">${t}</span
    ><span class="spacer"></span>
    ${e&&a`<span class="faint">${e}</span>`}${o&&a`<${Ge} keys=${o} />`}`;function br({title:t,choices:e,placeholder:o,close:n}){let[r,s]=b(""),[i,l]=b(0),c=Q(null),p=e(r).slice(0,Vo),d=Math.min(i,p.length-1);oe(()=>{c.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[d,r]);let u=$=>$.checked===void 0?n($):$.run(),f=$=>{let w={ArrowDown:1,ArrowUp:-1}[$.key];if(w)l((d+w+p.length)%p.length||0);else if($.key==="Enter"&&p[d]&&!$.isComposing)u(p[d]);else return;$.preventDefault()},m=({currentTarget:$})=>{s($.value),l(0)},g={autofocus:!0,"aria-activedescendant":p.length?`choice-${d}`:null};return a`<div class="picker" onKeyDown=${f}>
    ${o&&a`<input
        role="combobox"
        aria-label=${t}
        aria-expanded=${p.length>0}
        aria-controls="choices"
        autocomplete="off"
        placeholder=${o}
        onInput=${m}
        ...${g}
      />`}
    <div
      id="choices"
      role="listbox"
      aria-label=${t}
      tabindex="0"
      hidden=${!p.length}
      ref=${c}
      ...${o?{}:g}
    >
      ${p.map(($,w)=>a`${$.group!==p[w-1]?.group&&a`<div class="picker-group" aria-hidden="true">${$.group}</div>`}
            <div
              id=${`choice-${w}`}
              role="option"
              aria-selected=${w===d}
              aria-checked=${$.checked}
              onPointerMove=${()=>l(w)}
              onClick=${()=>u($)}
            >
              <${hr} choice=${$} />
            </div>`)}
    </div>
    ${!p.length&&a`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function Y(t){await(await ot(br,t))?.run()}function xt(t,e){let o=e.toLowerCase().split(/\s+/);return t.filter(({group:n="",label:r})=>o.every(s=>`${n} ${r}`.toLowerCase().includes(s)))}function ze(t,e,o=[]){let[n,r]=[Fo(t),t.trim().replace(/^#/,"")],s=i=>i.id===r?-1:+pt(i);return[...I().values()].filter(i=>n(i)&&!o.includes(i.id)).sort((i,l)=>s(i)-s(l)).slice(0,Vo).map(i=>({label:i.subject,hint:h(i.id),look:K(i),run:()=>e(i)}))}var Bt=({title:t,anchor:e,except:o},n)=>Y({title:t,anchor:e,placeholder:`${t}\u2026`,choices:r=>ze(r,n,o)});var gr=100,Wt=[];function Ye(t,e){if(!e.length)return G(`${t}.`);Wt.push({summary:t,positions:e}),Wt.length>gr&&Wt.shift(),G(`${t}.`,{label:"Undo",run:()=>S(null,Je)})}async function D(t,e,o){let{result:n,position:r}=await ne(e,o);return Ye(t,r?[r]:[]),n}var nt=(t,e,o)=>D(`${h(t)} ${o?"now waits":"no longer waits"} for ${h(e)}`,"update_task",{task_id:t,[o?"add_blocked_by":"remove_blocked_by"]:[e]});async function Ve(t){try{await t(!1)}catch(e){let{code:o,details:n}=e;if(o!=="task_owner_mismatch")throw e;vt(`Task ${n.task_id} belongs to ${n.owner}.`,void 0,{label:"Undo anyway",run:()=>S(null,()=>t(!0))})}}async function Je(){let t=Wt.pop();if(!t)return G("Nothing to undo here. The timeline can undo earlier changes.");await Ve(e=>wr(t,e))}async function wr(t,e){let{positions:o}=t;try{for(;o.length;o.pop())await O("undo",{position:o.at(-1),force:e})}catch(n){throw n.code==="unreachable"&&Wt.push(t),n}G(`Undone: ${t.summary}.`)}var Xo=10,Jo=["task_owner_mismatch","task_claim_mismatch"],N={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task"},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",bulk:"complete_tasks",args:{claim_first:!0}},release:{label:"Release",done:"Released",key:"U",operation:"release_task"},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"}},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task",bulk:"retry_tasks"},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0}},approve:{label:"Approve",done:"Approved",operation:"approve_work"},send_back:{label:"Send back",done:"Sent back",operation:"request_changes",asks:{field:"text",hint:"What should the agent change?",required:!0}},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"},remark:({started:t})=>t.length?`. Already started from it: ${t.map(e=>h(e.id)).join(", ")}`:""},resume:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""}},hold:{label:"Hold",done:"Held",key:"H",operation:"update_task",asks:{field:"hold",hint:"Why must it wait?",required:!0}},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task"}},be=t=>t.length===1?h(t[0]):C(t.length,"task");async function vr(t,e,o){let n=[],r=new Map,s="",i=e.length>1&&t.bulk,l=i||t.operation;for(let p of i?[e]:e.map(d=>[d])){!i&&e.length>=Xo&&G(`${t.label}: ${h(p[0])}\u2026`);let d=i?{task_ids:p}:{task_id:p[0]};await ne(l,{...t.args,...o,...d}).then(({result:u,position:f})=>{f&&n.push(f),s+=t.remark?.(u)??""},u=>p.forEach(f=>r.set(f,u)))}let c=e.filter(p=>!r.has(p));return c.length&&Ye(`${t.done} ${be(c)}${s}`,n),t===N.delete&&M(_.peek().filter(p=>!c.includes(p)),!0),r}async function Qo(t,e,o,n){let r=await vr(t,e,o),[s,...i]=new Set(r.values());if(!s)return;let l=i.length?` The store refused ${i.length} more.`:"",c=e.filter(m=>Jo.includes(r.get(m)?.code??"")),{task_id:p,owner:d="a leased claim"}=s.details,u=Jo.includes(s.code)?`Task ${p} belongs to ${d}.`:s.message,f={label:`${t.label} anyway`,run:()=>Qo(t,c,{...o,force:!0},n)};vt(u+l,n,c.length?f:void 0)}async function rt(t,e,o,n={}){let r=Ko(o);if(fe(),t.asks||e.length>=Xo){let s=await Ho({title:`${t.label} ${be(e)}`,verb:t.label,...t.asks});if(s===void 0)return;t.asks&&s&&(n={...n,[t.asks.field]:s})}await Qo(t,e,n,r)}var ge=t=>Object.entries(N).map(([e,o])=>({action:o,ids:t.filter(n=>ue(n,e,R.user)).map(({id:n})=>n)})).filter(({ids:e})=>e.length),Zo=t=>({label:"Set priority",done:"Changed the priority of",operation:"update_task",args:{priority:t}});var yr={subject:"Subject",description:"Description",priority:"Priority",labels:"Labels",phase:"Phase",parent:"Parent"},kr=Object.keys(yr),Xe=t=>({subject:t.subject??"",description:t.description??"",priority:String(t.priority??$e),labels:(t.labels??[]).join(", "),phase:t.phase??"",parent:t.parent??""}),Qe=(t,e)=>kr.filter(o=>t[o]!==e[o]);function en(t,e){let o=t.labels.split(",").map(r=>r.trim()),n={...t,priority:Number(t.priority),labels:o.filter(Boolean)};return Object.fromEntries(e.map(r=>[r,n[r]]))}async function Sr(t,e,o){let n=Qe(e,o);if(!n.length)return;let r=await O("get_task",{task_id:t}),s=Xe(r);if(n.some(i=>s[i]!==e[i]&&s[i]!==o[i]))return s;await D(`Saved ${h(t)}`,"update_task",{task_id:t,version:r.version,...en(o,n)})}async function xr(t,e){let o=[...new Set(["subject",...Qe(Xe({}),t)])],n={...en(t,o),blocked_by:e};M([(await D("Created a task","create_task",n)).id])}var Tr=({field:t,theirs:e,take:o})=>a`<div class="clash" data-look="held" data-field=${t}>
    <div class="row">
      <b>Their ${t}</b><span class="spacer"></span
      ><button type="button" class="button" onClick=${o}>Use theirs</button>
    </div>
    <p class="plain-text">${(t==="priority"?it[+e]:e)||"(empty)"}</p>
  </div>`;function tn({label:t,ids:e,most:o=1/0,except:n=[],set:r}){let s=({currentTarget:i})=>Bt({title:t,anchor:i,except:[...e,...n]},({id:l})=>r([...e,l]));return a`<div class="field" role="group" aria-label=${t}>
    ${t}
    <div class="row wrap">
      ${e.map(i=>a`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${h(i)}`}
            onClick=${()=>r(e.filter(l=>l!==i))}
          >
            <span class="id">${h(i)}</span
            ><span class="clip">${I().get(i)?.subject}</span><${E} name="close" />
          </button>`)}
      ${e.length<o&&a`<button type="button" class="button" onClick=${s}><${E} name="plus" />Choose</button>`}
    </div>
  </div>`}function on({title:t,task:e,close:o}){let[n,r]=b(()=>Xe(e)),[s,i]=b(n),[l,c]=b(e.id?[]:e.blocked_by??[]),[p,d]=b([]),[u,f]=b(""),[m,g]=b(!1),$=(v,k)=>i(X=>({...X,[v]:k}));function w(v){let k=Qe(n,s);d(k.filter(X=>v[X]!==n[X])),i(X=>({...v,...Object.fromEntries(k.map(ee=>[ee,X[ee]]))})),r(v),f("Someone else changed this task while you were editing. Your text is kept, and theirs is shown under it.")}async function V(v){if(v.preventDefault(),!m){g(!0);try{let k=await(e.id?Sr(e.id,n,s):xr(s,l));k?w(k):o()}catch(k){if(!(k instanceof $t))throw k;f(k.message)}finally{g(!1)}}}let H=v=>({name:v,value:s[v],autocomplete:"off",onInput:({currentTarget:k})=>$(v,k.value)}),ct=p.filter(v=>n[v]!==s[v]),y=(...v)=>v.filter(k=>ct.includes(k)).map(k=>a`<${Tr}
            field=${k}
            theirs=${n[k]}
            take=${()=>$(k,n[k])}
          />`);return a`<form class="form editor" onSubmit=${V} onKeyDown=${Ut}>
    <h2>${t}</h2>
    <label class="field">Subject<input required autofocus ...${H("subject")} /></label>
    <div>${y("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${H("description")} />
    </label>
    <div>${y("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${H("priority")}>
          ${[...new Set([...it.keys(),+s.priority])].map(v=>a`<option value=${v}>P${v} ${it[v]}</option>`)}
        </select></label
      >
      <label class="field">Labels<input placeholder="api, docs" ...${H("labels")} /></label>
      <label class="field">Phase<input ...${H("phase")} /></label>
    </div>
    <div class="field-row">
      <${tn}
        label="Parent"
        most=${1}
        ids=${s.parent?[s.parent]:[]}
        except=${e.id?[e.id]:[]}
        set=${v=>$("parent",v[0]??"")}
      />
      ${!e.id&&a`<${tn} label="Waits for" ids=${l} set=${c} />`}
    </div>
    <div>${y("priority","labels","phase","parent")}</div>
    ${u&&a`<p class="form-error" role="alert">${u}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>Cancel</button>
      <button class="button primary">
        ${e.id?ct.length?"Save mine":"Save":"Create task"}
      </button>
    </div>
  </form>`}function Ut(t){t.key!=="Enter"||!(t.ctrlKey||t.metaKey)||(t.preventDefault(),t.currentTarget.requestSubmit())}var Ht=(t={})=>ot(on,{title:"New task",task:t});async function we(t){let e=await O("get_task",{task_id:t});await ot(on,{title:`Edit ${h(t)}`,task:e})}var Kt=()=>_.value.flatMap(t=>gt(t)??[]),Ze=(t,e)=>Bt({title:"Wait for",anchor:e,except:[t.id,...t.blocked_by]},({id:o})=>S(e,()=>nt(t.id,o,!0))),to=(t,e)=>Bt({title:"Block",anchor:e,except:[t.id,...t.blocks]},({id:o})=>S(e,()=>nt(o,t.id,!0))),_r=(t,e)=>Y({title:"Priority",anchor:e,choices:()=>it.map((o,n)=>({label:o,hint:`P${n}`,run:()=>rt(Zo(n),t,e)}))}),nn=[{id:"edit",label:"Edit",key:"E",run:({id:t})=>we(t)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:Ze},{id:"block",label:"Block another task\u2026",key:"B",run:to},{id:"subtask",label:"Add a subtask",run:({id:t})=>Ht({parent:t})},{id:"follow-up",label:"Add a follow-up task",run:({id:t})=>Ht({blocked_by:[t]})}],rn={id:"priority",label:"Set priority\u2026",key:"P"},sn=[...nn,rn,...Object.values(N)],Cr=t=>nn.map(e=>({...e,run:o=>e.run(t,o)})),Er={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>G("Copied the link."))};function Gt(){let t=Kt(),e=x.value?t.filter(({gone:s,state:i})=>!s&&i!=="invalid"):[],o=e.map(({id:s})=>s),n={...rn,run:s=>_r(o,s)},r=ge(e).map(({action:s,ids:i})=>({id:s.label,label:s.label,key:s.key,run:l=>rt(s,i,l)}));return[...t.length===1?e.flatMap(Cr):[],...o.length?[n]:[],...r,...t.length?[Er]:[]].filter(s=>s.when?.()??!0)}var Rr=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],an=()=>R.store&&!et.value;async function Or(t,e){let o=await O("export_tasks",{format:t,task_ids:e}),n=o.file_name.replace(/^[^.]*/,()=>R.store);eo(new Blob([o.content],{type:o.media_type}),n);let r=[...(o.unreadable??[]).slice(0,1),...o.omitted];G([`Exported ${C(o.tasks,"task")}.`,...r].join(" "))}function ln(t){let e=W.value,o=e&&[...I().values()].filter(e).map(({id:s})=>s),n=o?`Export ${C(o.length,"filtered task")} as`:"Export all tasks as",r=Rr.map(([s,i,l])=>({label:i,hint:l,group:n,run:()=>S(t,()=>Or(s,o))}));return Y({title:"Export",anchor:t,choices:()=>r})}function eo(t,e){let o=URL.createObjectURL(t);Object.assign(document.createElement("a"),{href:o,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}function Tt(t,e){J(()=>{let o=setInterval(()=>document.hidden||e(),t);return()=>clearInterval(o)},[t])}function A(t,e,o=0){let[n,r]=b({}),s=Q({load:t,wanted:!1,running:!1}).current;s.load=t;async function i(){for(s.running=!0;s.wanted;)s.wanted=!1,await s.load().then(l=>r({data:l}),l=>r(c=>({...c,error:l}))),await new Promise(l=>setTimeout(l,o));s.running=!1}return J(()=>(s.wanted=!0,s.running||i(),()=>{s.wanted=!1}),e),n}var zt=new Map;function ve(t){let[e,o]=b(zt.get(t)??""),n=s=>{s?zt.set(t,s):zt.delete(t),o(s)};return[e,n,async s=>{let i=zt.get(t)??"";i.trim()&&(n(""),await s(i).catch(l=>{throw n(i+(zt.get(t)??"")),l}))}]}function _t(){let t=Q(null),[e,o]=b({width:0,height:0});return J(()=>{let n=new ResizeObserver(([{contentRect:r}])=>o(r));return t.current&&n.observe(t.current),()=>n.disconnect()},[]),{ref:t,width:e.width,height:e.height}}var ye="new",cn="keep",pn="drop",Yt="match:",oo=t=>t===ye?{anew:!0}:t?{same_as:t}:{};function un(t){let e=Object.entries(t),o=e.filter(([,n])=>n.startsWith(Yt));return{match:Object.fromEntries(o.map(([n,r])=>[n,r.slice(Yt.length)])),drop:e.filter(([,n])=>n===pn).map(([n])=>n)}}function dn({plans:t,chosen:e,choose:o}){let n=(r,s,i)=>a`<label>
      <input type="radio" name="plan" checked=${e===r} onChange=${()=>o(r)} />
      <span>${s} <span class="faint">${i}</span></span>
    </label>`;return a`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${t.map(({id:r,name:s,place:i,present:l,time:c})=>{let p=c?`, imported ${yo(c,Date.now())}`:"";return n(r,`A later version of ${i??s}`,C(l,"task")+p)})}
    ${n(ye,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}function mn({left:t,rows:e,fates:o,decide:n}){let r=new Set(Object.values(o)),s=({task_id:l,subject:c,suggestion:p})=>{let d=e.filter(({row:f})=>o[l]===Yt+f||!r.has(Yt+f));d.sort((f,m)=>+(m.row===p)-+(f.row===p));let u=({currentTarget:f})=>n({...o,[l]:f.value});return a`<li key=${l}>
      <label class="field">
        <span><span class="id">${h(l)}</span> ${c}</span>
        <select value=${o[l]??cn} onChange=${u}>
          <option value=${cn}>Keep it</option>
          <option value=${pn}>Drop it</option>
          ${d.map(({row:f,subject:m})=>a`<option key=${f} value=${Yt+f}>It is now “${m}”</option>`)}
        </select>
        ${!o[l]&&d[0]?.row===p&&a`<span class="faint">It may have become “${d[0].subject}”.</span>`}
      </label>
    </li>`},i=[...t].sort((l,c)=>+l.reported_before-+c.reported_before);return a`<fieldset class="exchange-question">
    <legend>No longer in the file</legend>
    <p class="faint">
      ${e.length>0&&"A reworded task keeps its notes, its links and its progress if you match it to its new line. "}
      Dropping a task deletes it.
    </p>
    <${L} items=${i} each=${s} first=${4} />
  </fieldset>`}var Mr=16*1024*1024,Ar={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},Ct=t=>new $t({code:"invalid_arguments",message:t});async function Lr(t){let e="Use `taskweb import` for it.";if(t.size>Mr)throw Ct(`${t.name} is over 16 MiB. ${e}`);let o=await t.arrayBuffer().catch(()=>{throw Ct(`${t.name} is a folder, or cannot be read. ${e}`)});try{return{name:t.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw Ct(`${t.name} is not UTF-8 text. Save it as UTF-8.`)}}function no({name:t,tally:{total:e,...o}}){let n=Object.entries(o).filter(([,r])=>r).map(([r,s])=>`${T(s)} ${r==="conflicts"?"in conflict":r}`);return a`<div>
    <dt>${t}</dt>
    <dd><b>${T(e)}</b><span class="faint">${n.join(", ")}</span></dd>
  </div>`}function Ir({outcome:t,title:e,remarks:o}){let n=o.filter(s=>s.outcome===t),r=({row:s,line:i,reason:l})=>a`<li><b>${s}</b>${`${i?` (line ${i})`:""}: ${l}`}</li>`;return n.length?a`<details open=${t==="conflict"}>
    <summary>${`${e}: ${T(n.length)}`}</summary>
    <${L} items=${n} each=${r} />
  </details>`:null}function Pr({report:t}){let{rows:e,edges:o,parents:n,remarks:r,preview:s,inherited:i,left_behind:l}=t,c=p=>a`<li class="row">
      <${lt} task=${p} /><span class="clip">${p.subject}</span>
    </li>`;return a`<dl class="exchange-counts">
      <${no} name="Rows" tally=${e} />
      <${no} name="Edges" tally=${o} />
      <${no} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${i&&a`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&a`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(Ar).map(([p,d])=>a`<${Ir} outcome=${p} title=${d} remarks=${r} />`)}
      <${L} items=${s} each=${c} />
    </div>`}async function Dr(t,e,o,n){let r=await Lr(t),s=u=>O("import_tasks",{...r,...u,dry_run:!0}),i=u=>{let f=n.get(u)??s(oo(u));return n.set(u,f),f},[l,c]=await Promise.all([i(""),i(e)]),p={...oo(e),...un(o)},d=Object.keys(o).length?await s(p):c;return{request:{...r,...p},plan:e,fates:o,first:l,base:c,report:d}}var Nr=t=>D(`Imported ${t.name}`,"import_tasks",t);function Fr({rows:t,archived:e=0,dropped:o=[]}){let n=t.added+t.updated+e;return o.length?n?`Import ${C(n,"task")}, drop ${T(o.length)}`:`Drop ${C(o.length,"task")}`:n?`Import ${C(n,"task")}`:""}function jr({file:t,title:e,close:o}){let[{plan:n,fates:r},s]=b({plan:"",fates:{}}),[i]=b(()=>new Map),{data:l,error:c}=A(()=>Dr(t,n,r,i),[n,r]),[p,d]=b(!1),[u,f]=b(""),m=l?.report,g=m?Fr(m):"",$=l?.plan===n&&l.fates===r&&!m?.undecided,w=u||c?.message,V=k=>{k.preventDefault(),!(!l||!$)&&(d(!0),Nr(l.request).then(o,({message:X})=>{f(X),d(!1)}))},H=g?"Nothing has been written yet.":"There is nothing new to import.",ct=l?.first.similar,y=l?.first.undecided?"":l?.first.plan??ye,v=l?.plan===n&&l.base.left;return a`<form class="form exchange" onSubmit=${V}>
    <h2 class="clip">${e}</h2>
    ${!w&&a`<p class="faint" role="status">${m?`Read as ${m.format}. ${H}`:"Reading\u2026"}</p>`}
    ${w&&a`<p class="clash" role="alert" data-look="failed">${w}</p>`}
    <div class="exchange-body">
      ${ct&&a`<${dn} plans=${ct} chosen=${n||y} choose=${k=>s({plan:k,fates:{}})} />`}
      ${v&&a`<${mn} left=${v} rows=${l.base.new_rows??[]} fates=${r} decide=${k=>s({plan:n,fates:k})} />`}
      ${m&&!m.undecided&&a`<${Pr} report=${m} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${g?"Cancel":"Close"}
      </button>
      ${g&&a`<button class="button primary" disabled=${p||!$}>${p?"Importing\u2026":m?.undecided?"Import":g}</button>`}
    </div>
  </form>`}var fn=t=>ot(jr,{title:`Import ${t.name}`,file:t});function $n(){let t=Object.assign(document.createElement("input"),{type:"file"});t.onchange=()=>t.files?.[0]&&fn(t.files[0]),t.click()}function qr(t){if(!R.store)throw Ct("Open a store first, then drop the file on it.");if(!x.value)throw Ct("Tasks cannot be changed here, so nothing can be imported.");if(t.length>1)throw Ct("Drop one file at a time.");t.length&&fn(t[0])}function hn(){let{classList:t}=document.documentElement,e=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let r=!document.querySelector("dialog");t.toggle("dropping",o.type==="dragover"&&r&&x.value),o.type==="drop"&&r&&S(null,()=>qr(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,e)}var bn=2e3,Br=200,Wr=[],mt=t=>ht(`${Z(R.store??"")}/activity?${new URLSearchParams(t)}`);async function Ur(t,e){if(!t)return mt({limit:e});let o=await mt({limit:e,since:t.position});if(o.position<t.position||o.begins!==t.begins||o.entries.some(i=>i.is_undo))return mt({limit:e});if(!o.entries.length)return{...t,position:o.position};let r=[...t.entries,...o.entries],s=t.more||o.more||r.length>e;return{...o,entries:r.slice(-e),more:s}}function ke(){let[t,e]=b(bn),o=So.value==="live",n=st(()=>({}),[o,t]),r=async()=>n.page=await Ur(n.page,t),{data:s,error:i}=A(r,[n,Nt.value],Br);return{entries:s?.entries??Wr,more:s?.more??!1,loading:!s&&!i,error:i?.message,loadEarlier:()=>e(t+bn)}}var Hr=500;async function Kr(t){let e=await mt({before:t+1,limit:1}),o=Math.min(Math.max(t,e.begins),e.position),n=await O("get_graph",{position:o});return{at:t,graph:n,begins:e.begins,entry:e.entries.at(0)}}function Gr({entry:t}){if(!t)return a`<b>Where the history begins</b>`;let{time:e,actor:o,verb:n,id:r,subject:s,count:i}=t,l=i>1?`, and ${i-1} more`:"";return a`<b>${bt(e)}</b>
    <span class="faint">${` ${o} ${n} ${h(r)} ${s}${l}`}</span>`}function zr(){let t=Math.max(0,Math.trunc(Number(jt.value))||0),[e,o]=b(!1),n=Q(null),{data:r,error:s}=A(()=>Kr(t),[t]),[i,l]=[r?.begins??0,Nt.value],c=d=>j({at:String(d)},{replace:!0});J(()=>{r&&qe(r.graph)},[r]),J(()=>(n.current?.focus(),()=>qe(null)),[]),J(()=>{if(!e||r?.at!==t)return;if(t>=l)return o(!1);let d=setTimeout(()=>c(Math.max(t,i)+1),Hr);return()=>clearTimeout(d)},[e,r]);let p=()=>{!e&&t>=l&&c(i),o(!e)};return a`<section class="replay" aria-label="Replay">
    <button
      class="button square"
      aria-label=${e?"Pause":"Play"}
      disabled=${i>=l}
      onClick=${p}
    >
      <${E} name=${e?"pause":"play"} />
    </button>
    <div>
      <p class="clip" role="status">
        ${s?s.message:r?a`<${Gr} entry=${r.entry} />`:"Loading\u2026"}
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
    <button class="button primary" onClick=${()=>j({at:null})}>Back to live</button>
  </section>`}function Se(){let t=wt.value==="timeline"||wt.value==="insights"?{view:null}:{};j(jt.value?{at:null}:{at:String(Nt.value),...t})}var Yr=12;function Vr(t){let e=new Map;for(let o of I().values())for(let n of jo[t](o))e.set(n,(e.get(n)??0)+1);return[...e].sort((o,n)=>n[1]-o[1])}function gn(t){let e=qo.map(n=>({facet:n,values:Vr(n)})),o=n=>e.flatMap(({facet:r,values:s})=>s.slice(0,n?1/0:Yr).map(([i,l])=>({group:tt(r),label:Wo(r,i),hint:T(l),look:r==="state"?i:void 0,checked:Bo(r,i),run:()=>de(r,i)})));return Y({title:"Filter",anchor:t,placeholder:"State, owner, label or phase\u2026",choices:n=>xt(o(n),n)})}var Jr=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function xe({key:t="",ctrlKey:e,metaKey:o,altKey:n,shiftKey:r}){if(t==="Backspace"&&o)return"Delete";let s=/^[a-z]$/i.test(t);return[...[(e||o)&&"Ctrl",n&&"Alt",r&&s&&"Shift"].filter(Boolean),s?t.toUpperCase():t].join(" ")}var Xr=({groups:t,close:e})=>a`<div class="form shortcuts">
    <div class="row">
      <h2>Keyboard shortcuts</h2>
      <span class="spacer"></span>
      <button class="button quiet square" aria-label="Close" onClick=${()=>e()}>
        <${E} name="close" />
      </button>
    </div>
    <div class="shortcut-groups">
      ${Object.entries(t).map(([o,n])=>a`<section>
            <h3>${o}</h3>
            <dl>
              ${n.map(({label:r,key:s})=>s&&a`<div>
                    <dt>${r}</dt>
                    <dd><${Ge} keys=${s} /></dd>
                  </div>`)}
            </dl>
          </section>`)}
    </div>
  </div>`;function wn(t){let e={Anywhere:t.filter(({when:o})=>!o||o()),..._o&&{"Selected tasks":sn},"Board and table":Jr,Graph:No};return ot(Xr,{title:"Keyboard shortcuts",groups:e})}var Et=()=>R.store,vn=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:os},{id:"create",label:"New task",key:"C",when:()=>x.value,run:()=>Ht()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>x.value,run:Je},...Mo.map((t,e)=>({id:t,label:`${tt(t)} view`,key:`${e+1}`,when:Et,run:()=>Qr(t)})),{id:"search",label:"Search",key:"/",when:Et,run:()=>_e(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Et,run:gn},{id:"clear",label:"Clear the filter",when:()=>W.value,run:me},{id:"attention",label:"Needs attention",key:"A",when:Et,run:Zr},{id:"replay",label:jt.value?"Back to live":"Replay history",menu:!0,when:Et,run:Se},{id:"import",label:"Import\u2026",menu:!0,when:()=>x.value,run:$n},{id:"export",label:"Export\u2026",menu:!0,when:an,run:ln},{id:"stores",label:"Switch store\u2026",key:"S",run:es},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>wn(vn())},{id:"notify",label:`Turn desktop notifications ${St()?"off":"on"}`,menu:!0,when:Et,run:he},...["light","dark",null].map(t=>({id:`theme-${t}`,label:`${tt(t??"system")} theme`,menu:!0,when:()=>We.value!==t,run:()=>We.value=t})),{id:"admin",label:"Open the admin",menu:!0,when:()=>R.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>R.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${R.user}`,menu:!0,run:ts}],Te=()=>vn().filter(({when:t})=>!t||t()),_e=t=>document.querySelector(t)?.focus();function yn(){wt.value==="graph"?He()?.focus():_e(".main-view [data-keyboard]")}function Qr(t){j(Ao(t)),requestAnimationFrame(yn)}function Zr(){let t=Ft.value==="attention"&&!_.value.length;j({side:t?null:"attention"},{ids:[]}),requestAnimationFrame(()=>_e(".side"))}async function ts(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":R.csrf_token}}),location.assign("/login")}var kn=()=>se.value.map(({name:t,title:e,counts:o})=>({label:e,hint:`${o.completed??0} / ${o.total??0}`,run:()=>location.assign(Z(t))}));function es(t){ae();let e={label:"All stores",run:()=>location.assign("/?all")};return Y({title:"Stores",anchor:t,placeholder:"Find a store\u2026",choices:o=>xt([...kn(),e],o)})}var Rt=(t,{group:e,anchor:o})=>t.map(({label:n,key:r,run:s})=>({label:n,key:r,group:e,run:()=>S(o,()=>s(o))}));function os(){let t=[...Rt(Gt(),{group:"Selection"}),...Rt(Te().filter(({id:o})=>o!=="palette"),{group:"Page"}),...Rt(wt.value==="graph"?He()?.commands??[]:[],{group:"Graph"})],e=o=>[...xt(kn().map(n=>({...n,group:"Stores"})),o),...ze(o,({id:n})=>M([n])).map(n=>({...n,group:"Tasks"}))];return Y({title:"Command palette",placeholder:"Type a command, or find a task\u2026",choices:o=>o.trim()?[...xt(t,o),...e(o)]:t})}function ns(t,e){return t!=="menu"?S(e,()=>Te().find(o=>o.id===t)?.run(e)):Y({title:"Menu",anchor:e,choices:()=>Rt(Te().filter(({menu:o})=>o),{})})}function rs(t){if(fe())return;let e=document.activeElement;if(t&&e.closest(".side"))return _e(".side");t?e.blur():_.value.length?M([]):Ft.value&&j({side:null}),yn()}function ss(t){if(t.defaultPrevented||t.isComposing||document.querySelector("dialog"))return;let e=xe(t),o=t.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(e==="Escape")return t.preventDefault(),rs(o);if(o&&e!=="Ctrl K")return;let n=[...Te(),...Gt()].find(r=>r.key===e);!n||t.repeat||(t.preventDefault(),S(null,()=>n.run()))}var Sn=()=>addEventListener("keydown",ss);var as=48,Ce={scale:2,side:16e3,pixels:48e6};async function is(t,e,o,n,r){let s=Lo(o.bounds,as),i=await{svg:cs,png:ls}[t](s,o,n,r);eo(i,`${e}.${t}`)}function Tn(t,e,o){e.blocks([o],t.theme.canvas),t.drawBackground(e,o),t.drawCards(e,o);for(let n of t.placeLabels(o))t.drawLabel(e,n)}function ls(t,e,o,n){let{x:r,y:s,width:i,height:l}=t,c=Math.min(Ce.side/i,Ce.side/l,Math.sqrt(Ce.pixels/i/l)),p=Math.min(Ce.scale,c),d=document.createElement("canvas");Object.assign(d,{width:Math.ceil(i*p),height:Math.ceil(l*p)});let u=d.getContext("2d");u.setTransform(p,0,0,p,-r*p,-s*p);let f=new Ue(e,o,n,Math.min(1,p));return Tn(f,new Po(u,n.font),t),new Promise((m,g)=>d.toBlob($=>$?m($):g(new Error("it is too large for a PNG here, so try SVG"))))}function cs(t,e,o,n){let{x:r,y:s,width:i,height:l}=t,c=[r,s,i,l].join(" "),p=_n("svg",{viewBox:c,width:i,height:l,"font-family":n.font});return Tn(new Ue(e,o,n,1),ps(p),t),new Blob([new XMLSerializer().serializeToString(p)],{type:"image/svg+xml"})}function ps(t){let e=(o,n)=>t.appendChild(_n(o,n));return{box({x:o,y:n,width:r,height:s},i,l,c){e("rect",{x:o,y:n,width:r,height:s,rx:i,...us(l),...c&&ro(c)})},blocks(o,n){for(let r of o)this.box(r,0,n)},routes(o,n){for(let r of o)e("path",{d:xn(r,Io),fill:"none",...ro(n)}),e("path",{d:xn(r,Do),fill:n.stroke})},text(o,n,r,{size:s,colour:i,weight:l=500,end:c}){let p={"font-size":s,"font-weight":l,"text-anchor":c?"end":void 0};e("text",{x:n,y:r+s*.35,fill:i,...p}).textContent=ds(o)},icon(o,n,r,s,i){let l=`translate(${n} ${r}) scale(${s/16})`,c={...ro({stroke:i,width:1.5}),"stroke-linecap":"round"};e("path",{d:le[o].stroke,transform:l,fill:"none",...c}),le[o].fill&&e("path",{d:le[o].fill,transform:l,fill:i})}}}function _n(t,e){let o=document.createElementNS("http://www.w3.org/2000/svg",t);for(let[n,r]of Object.entries(e))r!==void 0&&o.setAttribute(n,String(r));return o}var us=t=>({fill:t?.slice(0,7)??"none","fill-opacity":t?.[7]&&(parseInt(t.slice(7),16)/255).toFixed(3)}),ro=({stroke:t,width:e,dash:o})=>({stroke:t,"stroke-width":e,"stroke-dasharray":o?.join(" ")});function xn(t,e){let o="",n=r=>(...s)=>{o+=r+s.map(i=>Math.round(i*10)/10).join(" ")};return e(t,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var ds=t=>t.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var[ms,so,Cn,Vt]=[1e3,6e4,36e5,864e5],fs=[...[1,2,5,10,15,30].flatMap(t=>[t*ms,t*so]),...[1,2,3,6,12].map(t=>t*Cn),...[1,2,7,14,30,90,365].map(t=>t*Vt)].sort((t,e)=>t-e);function Ot(t,e,o){let n=(e-t)/Math.max(o,1),r=fs.find(c=>c>=n)??Math.ceil(n/Vt)*Vt,s=new Date(e).getTimezoneOffset()*so,i=Math.ceil((t-s)/r)*r+s,l=Math.max(0,Math.floor((e-i)/r)+1);return{step:r,times:Array.from({length:l},(c,p)=>i+p*r)}}function Jt(t,e){let o=new Date(t);if(e>=90*Vt)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=e>=Cn&&o.getHours()===0;return e>=Vt||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):o.toLocaleTimeString([],{timeStyle:e<so?"medium":"short",hourCycle:"h23"})}var[ao,io,$s,Xt,hs]=[180,8,22,44,8],bs=90;function gs(t){let e=10**Math.floor(Math.log10(Math.max(t,1))),o=e>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return e*(o.find(n=>n*e>=t)??10)}function ws({line:{look:t,values:e,shape:o},scale:{x:n,y:r}}){if(o==="bars"){let i=Math.max(1,(n(1)-n(0))*.72),l=e.map((c,p)=>c?`M${n(p)-i} ${r(0)}V${r(c)}h${i}V${r(0)}`:"");return a`<path class="chart-bars" data-look=${t} d=${l.join("")} />`}let s=`M${e.map((i,l)=>`${n(l)} ${r(i)}`).join("L")}`;return a`<g data-look=${t}>
    ${o==="area"&&a`<path class="chart-area" d=${`${s}V${r(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${s}
    />
  </g>`}function Ee({title:t,note:e,times:o,lines:n,unit:r=""}){let{ref:s,width:i}=_t(),[l,c]=b(null),[p,d]=[o.length-1,o[1]-o[0]],u=Math.min(l??p,p),f=r==="%"?100:gs(Math.max(...n.flatMap(({values:y})=>y))),m=i-Xt-hs,g={x:y=>Xt+m*y/p,y:y=>io+(ao-io-$s)*(1-y/f)},$=Ot(o[0],o[p],m/bs),w=$.times.map(y=>({time:y,x:g.x((y-o[0])/d)})).filter(({x:y})=>y<i-28),V=({offsetX:y})=>c(Math.max(0,Math.round((y-Xt)/m*p))),H=({name:y,look:v,values:k,shape:X})=>{let ee=X==="bars"&&l===null?k.reduce((mr,fr)=>mr+fr):k[u];return a`<span class="legend" data-look=${v}
      >${y} <b>${T(ee)+r}</b></span
    >`},ct=n.map(({name:y,values:v})=>`${y} from ${v[0]}${r} to ${v[p]}${r}, at most ${Math.max(...v)}${r}`);return a`<section class="tile chart" aria-label=${t}>
    <div class="row wrap">
      <h2>${t}</h2>
      <span class="spacer"></span>
      ${l!==null&&a`<span class="faint">${Jt(o[u],d)}</span>`}
      ${n.map(H)}
    </div>
    <p class="faint">${e}</p>
    <div ref=${s}>
      <svg
        width=${i}
        height=${ao}
        role="img"
        aria-label=${ct.join("; ")}
        onPointerMove=${V}
        onPointerLeave=${()=>c(null)}
      >
        ${i>0&&a`${[0,f/2,f].map(y=>a`<path class="chart-grid" d=${`M${Xt} ${g.y(y)}h${m}`} /><text
                  x=${Xt-8}
                  y=${g.y(y)+4}
                  text-anchor="end"
                  >${T(y)}${r}</text
                >`)}
          ${w.map(({time:y,x:v})=>a`<text x=${v} y=${ao-4} text-anchor="middle">${Jt(y,$.step)}</text>`)}
          ${n.map(y=>a`<${ws} line=${y} scale=${g} />`)}
          ${l!==null&&a`<path class="chart-cursor" d=${`M${g.x(u)} ${io}V${g.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var vs=60,ys=1e4;function ks(t,e){let o=new Map;for(let{time:r,steps:s}of e)for(let{id:i,created:l,status:c}of s)l&&o.set(`created ${i}`,r),o.set(`${c} ${i}`,r);let n=r=>{let s=p=>o.get(`${p} ${r.id}`),i=pt(r)?r.completed_at??s(r.status)??r.updated_at??0:1/0,l=r.status==="pending"?1/0:r.started_at??s("in_progress")??r.updated_at??0,c=Math.min(r.created_at??s("created")??0,i);return{task:r,created:c,started:Math.min(l,i),ended:i}};return new Map([...t].map(([r,s])=>[r,n(s)]))}function Ss(t,e){let o=(n,r)=>{let s=e.get(r);return s?.task.state==="completed"||s?.task.parent===n?s.ended:1/0};return new Map(Array.from(ko(t),([n,r])=>[n,r.reduce((s,i)=>Math.max(s,o(n,i)),0)]))}function xs(t,e){let o=e[1]-e[0],n=i=>Math.min(e.length,Math.max(0,Math.ceil((i-e[0])/o))),r=new Array(e.length+1).fill(0);for(let[i,l]of t.filter(([c,p])=>c<p))r[n(i)]++,r[n(l)]--;let s=0;return e.map((i,l)=>s+=r[l])}function Ts(t,e){let o=t.flatMap(({created:c,started:p,ended:d})=>[c,p,d]).filter(c=>c>0&&c<1/0),n=o.reduce((c,p)=>Math.max(c,p),o.length?0:e),r=o.reduce((c,p)=>Math.min(c,p),n-ys),{step:s,times:i}=Ot(r,n,vs),l=i[i.length-1]<n?[i[i.length-1]+s]:[];return{step:s,times:[i[0]-s,...i,...l]}}function En(t,e,o){let n=ks(t,e),r=Ss(t,n),s=[...n.values()].filter(({task:m})=>o(m)),{step:i,times:l}=Ts(s,Date.now()),c=m=>xs(s.map(m),l),p=c(({task:m,created:g,ended:$})=>[g,m.state==="abandoned"?$:1/0]),d=c(({task:m,ended:g})=>[m.state==="completed"?g:1/0,1/0]),u=c(({created:m})=>[m,1/0]),f=c(({task:m,created:g,started:$})=>{let w=m.state==="blocked"?1/0:Math.min($,r.get(m.id)??0);return[g,w===1/0&&m.state!=="blocked"?g:w]});return{times:l,step:i,total:p,completed:d,throughput:d.map((m,g)=>g?m-d[g-1]:0),blockedPercent:f.map((m,g)=>Math.round(100*m/(u[g]||1)))}}var Rn=1e3,_s=3e3,On=4,Cs={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week"},ft=t=>t==null?"\u2013":at(t*1e3),Mn=({figures:t})=>a`<dl class="figures">
    ${Object.entries(t).map(([e,o])=>a`<div>
          <dt>${e}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function Es(){let{entries:t}=ke(),e=async()=>En(I(),t,W.value??(()=>!0)),{data:o}=A(e,[It.value,t,W.value],Rn);if(!o)return null;let{times:n,step:r,total:s,completed:i,throughput:l,blockedPercent:c}=o;return a`<${Ee}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      lines=${[{name:"Planned",look:"blocked",values:s,shape:"line"},{name:"Completed",look:"completed",values:i,shape:"area"}]}
    />
    <${Ee}
      title="Throughput"
      note=${`Tasks completed per ${Cs[at(r)]??at(r)}.`}
      times=${n}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${Ee}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function Rs({bottlenecks:t}){let e=({id:o,subject:n,holds_up:r})=>a`<li key=${o} class="bottleneck">
      <${P} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*r/t[0].holds_up}%`}}></span></span
      ><b>${T(r)}</b>
    </li>`;return a`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${t.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${t.slice(0,6).map(e)}
    </ol>
  </section>`}function Os({plan:{forecast:t,order:e,waves:o,critical_path:n,unplannable:r},setAgents:s}){let i=({currentTarget:p})=>p.validity.valid&&s(p.valueAsNumber),l=t.samples?`Going by ${C(t.samples,"completed task")}, one takes about ${ft(t.typical_seconds)}.`:"A forecast needs a task that was claimed and then completed.",c={"Time left":ft(t.seconds),"Tasks left":T(e.length+r.length),Waves:a`<a ...${dt({view:null,waves:"1"})}>${T(o.length)}</a>`,"Critical path":a`<a ...${dt({view:null,critical:"1"})}
      >${C(n.length,"task")}</a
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
          defaultValue=${On}
          onInput=${i}
      /></label>
    </div>
    <p class="faint">
      ${l}
      ${r.length>0&&` A cycle keeps ${C(r.length,"task")} out of it.`}
    </p>
    <${Mn} figures=${c} />
  </section>`}function Ms(){let[t,e]=b(0);Tt(_s,()=>e(c=>c+1));let{data:o,error:n}=A(()=>ht(`${wo}/health`),[t]),r=o?.lock_wait?.count?o.lock_wait:{},s=o?.lock_holder,i={"Load time":ft(o?.load_seconds),"Write time":ft(o?.write_seconds),"Lock wait, median":ft(r.p50),"Lock wait, p99":ft(r.p99),"Working now":Pt.value.in_progress??0,"Working at the peak":Math.max(o?.peak_concurrency??0,Pt.value.in_progress??0)},l=s?`${s.who??"Another program"} has held the lock for ${ft(s.seconds)}.`:"The lock is free.";return a`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${n?.message??l}</p>
    <${Mn} figures=${i} />
  </section>`}function As(){let[t,e]=b(On),{data:o,error:n}=A(()=>O("get_plan",{agents:t}),[It.value,t],Rn);return a`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${Es} /></div>
      <div>
        ${n&&a`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&a`<${Rs} bottlenecks=${o.bottlenecks} /><${Os} plan=${o} setAgents=${e} />`}
        <${Ms} />
      </div>
    </div>
  </div>`}var Re=t=>{let e=gt(t);return!!(e&&pt(e))},Ls=t=>tt(t.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function Mt(t){if(t.state==="invalid")return t.damage??"Its file cannot be read.";if(t.gone)return"Another program removed this task's file after it was completed.";if(t.stale)return`${t.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(t.state==="failed"||t.state==="aborted")return t.reason??"No reason was given.";if(t.state==="abandoned")return t.reason;if(t.why||t.state!=="blocked")return t.why;let{length:e}=t.waiting_on;return`It waits for ${e>4?C(e,"task"):t.waiting_on.map(o=>h(o)).join(", ")}.`}function An({task:t,detail:e}){let o=Mt(t);if(!o||t.request)return null;let n=(e?.explanation?.root_causes??[]).filter(({task_id:s})=>s!==t.id),r=({task_id:s,message:i})=>a`<li class="cause">
      ${s&&a`<${P} id=${s} />`}
      <p class="faint">${Ls(i)}</p>
    </li>`;return a`<section class="callout" aria-label="Why it waits" data-look=${K(t)}>
    <p class="plain-text">${o}</p>
    ${n.length>0&&a`<h3>${n.length>1?"Root causes":"Root cause"}</h3>
        <${L} first=${3} items=${n} each=${r} />`}
  </section>`}function lo({ids:t,remove:e}){let o=n=>a`<li key=${n} class="row">
      <${P} id=${n} />
      ${e&&x.value&&a`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${h(n)}`}
          title="Remove this edge"
          onClick=${r=>S(r.currentTarget,()=>e(n))}
        >
          <${E} name="close" />
        </button>`}
    </li>`;return a`<${L}
    items=${t.toSorted((n,r)=>+Re(n)-+Re(r))}
    each=${o}
  />`}function Ln({task:t,title:e,ids:o,addLabel:n,add:r,remove:s}){let i=x.value&&!t.gone&&t.state!=="invalid";if(!o.length&&!i)return null;let l=i&&a`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${c=>r(t,c.currentTarget)}
    >
      <${E} name="plus" />
    </button>`;return a`<${B} title=${e} count=${o.length} tool=${l}
    ><${lo} ids=${o} remove=${s}
  /><//>`}var In=({task:t})=>a`<${Ln}
    task=${t}
    title="Waits for"
    ids=${t.blocked_by}
    addLabel="Wait for another task"
    add=${Ze}
    remove=${e=>nt(t.id,e,!1)}
  />`,Pn=({task:t})=>a`<${Ln}
    task=${t}
    title="Blocks"
    ids=${t.blocks}
    addLabel="Block another task"
    add=${to}
    remove=${e=>nt(e,t.id,!1)}
  />`;function Dn({task:t,detail:e}){let{frees:o=[],downstream:n=[]}=e?.explanation??{},r=n.filter(s=>!Re(s)).length;return pt(t)||!r?null:a`<${B} title="Finishing it frees" count=${o.length}>
    <${lo} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${C(r,"task")} in all.
    </p>
  <//>`}function Nn({detail:t}){let e=t?.task.children??[],o=a`<span class="faint">${e.filter(Re).length} finished</span>`;return e.length>0&&a`<${B} title="Subtasks" count=${e.length} tool=${o}><${lo} ids=${e} /><//>`}var Fn=6;function Oe(t,e,o=0){let{ref:n,height:r}=_t(),[s,i]=b(0),l=_.value.at(-1);J(()=>{let[m,g]=[n.current,t.indexOf(l)];if(!m||g<0)return;let $=(g+1)*e+o-m.clientHeight;m.scrollTop=Math.min(g*e,Math.max(m.scrollTop,$))},[l]);let c=Math.max(0,Math.min(s,t.items.length)-Fn),p=Math.ceil((r||innerHeight)/e)+2*Fn,d=t.items.slice(c,c+p).map((m,g)=>({task:m,index:c+g})),u=()=>i(Math.floor((n.current?.scrollTop??0)/e)),f=d.some(({task:m})=>m.id===l)?`row-${l}`:null;return{rows:d,scroller:{ref:n,onScroll:u,"aria-activedescendant":f},size:{height:`${t.items.length*e}px`}}}var Me=()=>st(()=>new Set(_.value),[_.value]);function co(t){let e=_.value.filter(o=>o!==t);M(e.length<_.value.length?e:[...e,t])}function jn(t,e){let o=t.indexOf(_.value[0]),n=o<0?e:o,r=t.items.slice(Math.min(n,e),Math.max(n,e)+1).map(({id:s})=>s);M(n>e?r.reverse():r,o>=0)}function Ae(t,e,o){let{id:n}=e.items[o];t.shiftKey?jn(e,o):t.ctrlKey||t.metaKey?co(n):M([n])}function Le(t,e){if(t.target!==t.currentTarget)return;let[o,n,r]=[xe(t),e.indexOf(_.value.at(-1)),e.items.length-1],s={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:r};if(o in s&&r>=0){let i=Math.max(0,Math.min(r,s[o]));t.shiftKey?jn(e,i):M([e.items[i].id],n>=0)}else if(o==="Ctrl A")M(e.items.map(({id:i})=>i).reverse());else if(o==="Enter")Uo();else return;t.preventDefault()}var qn=()=>a`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${me}>Clear the filter</button>
  </div>`;var Wn=96;function Bn(t){let o=["release","reopen","retry","resume"].find(n=>ue(t,n,R.user));return o&&N[o]}var Is=[{states:["blocked"],arrive:Bn},{states:["held"],arrive:()=>N.hold},{states:["ready"],arrive:Bn},{states:["in_progress"],arrive:()=>N.claim},{states:["failed",...Ro.filter(t=>t!=="failed")],arrive:()=>N.fail},{states:Eo("finished"),arrive:()=>N.complete}],Ps=(t,e)=>+!t.stuck-+!e.stuck||t.priority-e.priority,Ds=(t,e)=>(e.completed_at??0)-(t.completed_at??0),Qt=[];async function Ns(t,e){let o=Qt.filter(r=>!t.states.includes(r.state)),n=e.firstElementChild;Qt=[];for(let r of new Set(o.map(t.arrive))){let s=o.filter(i=>t.arrive(i)===r);r?await rt(r,s.map(({id:i})=>i),n):vt(Mt(s[0])??`To block ${h(s[0].id)}, make it wait for another task.`,n.getBoundingClientRect())}}function Fs(t){let e={ArrowLeft:-1,ArrowRight:1}[t.key];if(!e||t.altKey)return;t.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(t.target)+e],r=n?.getBoundingClientRect().top,s=[...n?.querySelectorAll(".card")??[]].find(i=>i.getBoundingClientRect().top>=r);n?.focus(),s&&M([s.dataset.id??""],!0)}function js({task:t,lane:e,index:o,total:n,selected:r,onClick:s}){let i=c=>{Qt=r?Kt():[t],c.dataTransfer?.setData("text/plain",`${h(t.id)} ${t.subject}`)},l=K(t);return a`<div
    id=${`row-${t.id}`}
    class="card"
    role="option"
    aria-selected=${r}
    aria-posinset=${o+1}
    aria-setsize=${n}
    data-id=${t.id}
    data-state=${t.state}
    data-look=${l}
    draggable=${x.value}
    style=${{top:`${o*Wn}px`}}
    onClick=${s}
    onDragStart=${i}
    onDragEnd=${()=>Qt=[]}
  >
    <p title=${t.subject}>${t.subject}</p>
    <div class="row">
      <span class="id">${h(t.id)}</span>
      ${t.priority!==$e&&a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`}
      <span class="spacer"></span>
      ${l!==e.states[0]?a`<${lt} task=${t} />`:t.owner?a`<${z} name=${t.owner} />`:t.labels?.length?a`<span class="tag clip">${t.labels[0]}</span>`:null}
    </div>
  </div>`}function qs({lane:t}){let[[e],o]=[t.states,W.value],n=go(w=>t.states.includes(w.state)&&(!o||o(w)),[o]),r=ut(n,e==="completed"?Ds:Ps),{rows:s,scroller:i,size:l}=Oe(r,Wn),[c,p]=b(!1),d=Me(),u=r.items.length,f=w=>{Qt.every(V=>t.states.includes(V.state))||(w.preventDefault(),p(!0))},m=w=>{w.preventDefault(),p(!1),Ns(t,w.currentTarget)},g=_.value.length?r.indexOf(_.value.at(-1))>=0:u>0,$={role:"listbox","aria-label":F[e].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":g?"":null};return a`<section
    class="column"
    data-column=${e}
    data-over=${c}
    onDragEnter=${f}
    onDragOver=${f}
    onDragLeave=${()=>p(!1)}
    onDrop=${m}
  >
    <h2 class="row">
      <${q} look=${e} />${F[e].word}<span class="faint">${T(u)}</span>
    </h2>
    <div
      class="cards"
      onKeyDown=${w=>Le(w,r)}
      ...${i}
      ...${u?$:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${s.map(({task:w,index:V})=>a`<${js} key=${w.id} task=${w} lane=${t} index=${V} total=${u} selected=${d.has(w.id)} onClick=${H=>Ae(H,r,V)} />`)}
      </div>
      ${!u&&a`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function Bs(){return a`<div class="view board" onKeyDown=${Fs}>
    ${Is.map(t=>a`<${qs} lane=${t} />`)}
  </div>`}var po=36,Ws,Un=pe("sort"),Us=()=>!0,Hs=t=>!!t.phase,Ie=t=>(e,o)=>+!t(e)-+!t(o)||(Ws??=new Intl.Collator([],{numeric:!0})).compare(t(e)??"",t(o)??""),Zt=t=>(e,o)=>t(e)-t(o),Ks=Zt(t=>ie.indexOf(K(t)));function Gs({labels:t}){let e=t.slice(0,t.slice(0,2).join("").length>18?1:2),o=t.length-e.length;return a`${e.map(n=>a`<span class="tag clip">${n}</span>`)}
  ${o>0&&a`<span class="id" title=${t.join(", ")}>+${o}</span>`}`}var Pe={id:{title:"ID",order:Oo,cell:t=>a`<span class="id clip">${h(t.id)}</span>`},subject:{title:"Subject",order:Ie(t=>t.subject),cell:t=>a`<span class="clip" title=${t.subject}>${t.subject}</span>`},state:{title:"State",order:(t,e)=>Ks(t,e)||t.priority-e.priority,cell:t=>a`<${lt} task=${t} />`},owner:{title:"Owner",order:Ie(t=>t.owner),cell:t=>t.owner&&a`<${z} name=${t.owner} />`},priority:{title:"Priority",order:Zt(t=>t.priority),cell:t=>a`<span class="priority" data-priority=${t.priority}>P${t.priority}</span>`},labels:{title:"Labels",order:Ie(t=>t.labels?.[0]),cell:({labels:t=[]})=>a`<${Gs} labels=${t} />`},phase:{title:"Phase",order:Ie(t=>t.phase),cell:t=>a`<span class="clip">${t.phase}</span>`},waits:{title:"Waits for",order:Zt(t=>-t.waiting_on.length),cell:t=>t.waiting_on.length||""},blocks:{title:"Blocks",order:Zt(t=>-t.blocks.length),cell:t=>t.blocks.length||""},updated:{title:"Updated",order:Zt(t=>-(t.updated_at??0)),cell:t=>t.updated_at?a`<${U} time=${t.updated_at} />`:""}},zs=({by:t,reversed:e})=>a`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(Pe).map(([o,{title:n}])=>a`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===t?e?"descending":"ascending":null}
        >
          <button onClick=${()=>j({sort:o===t&&!e?`-${o}`:o})}>
            ${n}${o===t&&a`<${E} name=${e?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function Ys({task:t,index:e,selected:o,onClick:n}){let r=s=>{s.stopPropagation(),co(t.id)};return a`<div
    id=${`row-${t.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${e+2}
    aria-selected=${o}
    data-id=${t.id}
    data-state=${t.state}
    style=${{top:`${e*po}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${r}>
      <span class="tick" data-checked=${o}><${E} name="check" /></span>
    </div>
    ${Object.entries(Pe).map(([s,{cell:i}])=>a`<div role="gridcell" data-column=${s}>${i(t)}</div>`)}
  </div>`}function Vs(){let t=Un.value?.replace(/^-/,"")??"",[e,o]=Object.hasOwn(Pe,t)?[t,t!==Un.value]:["state",!1],{order:n}=Pe[e],r=st(()=>o?((u,f)=>n(f,u)):n,[n,o]),s=ut(W.value??Us,r),{rows:i,scroller:l,size:c}=Oe(s,po,po),p=Me(),d=ut(Hs).items.length>0;return a`<div class="view">
    <div
      class="table"
      role="grid"
      data-phased=${d}
      aria-label="Tasks"
      aria-multiselectable="true"
      aria-rowcount=${s.items.length+1}
      tabindex="0"
      data-keyboard
      hidden=${!s.items.length}
      onKeyDown=${u=>Le(u,s)}
      ...${l}
    >
      <${zs} by=${e} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${i.map(({task:u,index:f})=>a`<${Ys} key=${u.id} task=${u} index=${f} selected=${p.has(u.id)} onClick=${m=>Ae(m,s,f)} />`)}
      </div>
    </div>
    ${!s.items.length&&a`<${qn} />`}
  </div>`}var Js={question:{operation:"answer_request",label:"Answer",done:"Answered"},review:{operation:"request_changes",label:"Send back",done:"Sent back"}},Hn={question:"Your answer\u2026",review:"What should the agent change?"};function uo({task:t,request:e}){let{kind:o,choices:n=[]}=e,{operation:r,label:s,done:i}=Js[o],[l,c,p]=ve(`reply/${t.id}`);if(!x.value)return null;let d={task_id:t.id,version:t.version},u=$=>D(`${i} ${h(t.id)}`,r,{...d,text:$}),f=()=>D(`Approved ${h(t.id)}`,"approve_work",d),m=$=>{$.preventDefault(),S($.currentTarget,()=>p(u))},g=($,w,V="")=>a`<button
      type="button"
      class=${`button ${V}`}
      onClick=${yt(H=>S(H,w))}
    >
      <span class="clip">${$}</span>
    </button>`;return a`<form class="request-form" onSubmit=${m} onKeyDown=${Ut}>
    <textarea
      rows="2"
      aria-label=${Hn[o]}
      placeholder=${Hn[o]}
      value=${l}
      onInput=${$=>c($.currentTarget.value)}
    />
    <div class="row wrap">
      ${o==="review"&&g("Approve",f,l.trim()?"":"primary")}
      <button class=${`button ${l.trim()?"primary":""}`} disabled=${!l.trim()}>
        ${s}
      </button>
      ${n.map($=>g($,()=>u($)))}
    </div>
  </form>`}function Kn({task:t,detail:e}){let{request:o}=t;if(!o)return null;let n=e?.task.request,{text:r}=n?.asked_at===o.asked_at?n:o;return a`<section
    class="callout request"
    aria-label=${F[o.kind].word}
    data-look=${o.kind}
  >
    <div class="row">
      <${z} name=${o.asked_by} /><${U} time=${o.asked_at} />
    </div>
    <p class="plain-text request-text" tabindex="0">${r}</p>
    <${uo} task=${t} request=${o} />
  </section>`}var zn=vo.retry.states,Xs=[...zn,"missing","invalid","circular","rewound"],te=(t,e,o=t.label,n)=>({label:o,run:r=>rt(t,[e],r,n)}),mo=(t,e)=>({label:`Stop ${h(t)} waiting for ${h(e)}`,run:()=>nt(t,e,!1)}),At=(t,e)=>R.can_administer?[{label:t,run:()=>D("Repaired the store","doctor",e)}]:[];function Qs(t){return t.stale?[te(N.release,t.id,"Release",{force:!0})]:t.state==="held"?[te(N.resume,t.id)]:[te(N.retry,t.id),te(N.abandon,t.id)]}function Zs(t,{kind:e,task_id:o}){let n=t.waiting_on.includes(o)?[mo(t.id,o)]:[];return zn.includes(e)?[te(N.retry,o,`Retry ${h(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>M([t.id])}]}function ta({kind:t,task_id:e,file:o,related:n=[]}){if(t==="cycle"){let r=i=>n.includes(i);return[...new Set(n)].flatMap(i=>(I().get(i)?.blocked_by??[]).filter(r).map(l=>mo(i,l))).slice(0,4)}return t==="interrupted"||t==="damaged_history"?At("Dismiss",{fix:!0}):e?t==="missing_blocker"?n.map(r=>mo(e,r)):t==="missing_parent"?[{label:"Clear the parent",run:()=>D(`Cleared the parent of ${h(e)}`,"update_task",{task_id:e,parent:""})}]:t==="rewound"?[...At("Accept the file",{accept:[e]}),...At("Restore the newer version",{revert:[e]})]:t==="conflict"?[...At("Keep it as it is",{accept:[e]}),...At("Take the other side",{revert:[e]})]:I().get(e)?.subject===o?[]:At("Repair the file",{fix:!0}):[]}var fo=({heading:t,words:e,remedies:o})=>a`<li class="attention-item">
    ${t} ${e&&a`<p class="faint plain-text">${Fe(e)}</p>`}
    ${x.value&&o.length>0&&a`<div class="row wrap">
        ${o.map(({label:n,run:r})=>a`<button class="button" onClick=${yt(s=>S(s,()=>r(s)))}>${n}</button>`)}
      </div>`}
  </li>`;function ea({task:t}){let{failed:e,aborted:o,abandoned:n}=Pt.value,r=()=>O("explain_task",{task_id:t.id}),{data:s}=A(r,[t,e,o,n,Dt.value]),i=s?.root_causes.find(({kind:l})=>Xs.includes(l));return a`<${fo}
    heading=${a`<${P} id=${t.id} />`}
    words=${i?.message??Mt(t)}
    remedies=${i?Zs(t,i):[]}
  />`}function oa(t){return t.request?a`<li key=${t.id} class="attention-item">
      <${P} id=${t.id} />
      <p class="faint plain-text">${t.request.text}</p>
      <${uo} task=${t} request=${t.request} />
    </li>`:t.stuck?a`<${ea} key=${t.id} task=${t} />`:a`<${fo}
    key=${t.id}
    heading=${a`<${P} id=${t.id} />`}
    words=${t.state==="held"?t.hold:Mt(t)}
    remedies=${Qs(t)}
  />`}function na(t){let{task_id:e,file:o,message:n,remedy:r,kind:s}=t,i=x.value?ta(t):[],l=e&&s!=="damaged"?a`<${P} id=${e} />`:a`<span class="task-link"
          ><${q} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return a`<${fo}
    key=${n}
    heading=${l}
    words=${i.length?n:`${n}
${r}`}
    remedies=${i}
  />`}var Gn=({title:t,items:e,each:o})=>e.length>0&&a`<${B} title=${t} count=${e.length}
    ><${L} items=${e} each=${o}
  /><//>`;function ra(){let{items:t}=ut(ce),e=xo.value-Dt.value.length,o=a`<label class="row faint"
    ><input
      type="checkbox"
      checked=${St()}
      onClick=${n=>(n.preventDefault(),setTimeout(he))}
    />Notify me</label
  >`;return a`<${kt}
    label="Needs attention"
    heading=${a`<h2>Needs attention</h2>`}
    tools=${o}
    close=${()=>j({side:null})}
  >
    <${Gn} title="Problems" items=${Dt.value} each=${na} />
    ${e>0&&a`<p class="faint">${Fe(`\`taskweb doctor\` lists ${e} more.`)}</p>`}
    ${ie.map(n=>a`<${Gn} title=${F[n].word} items=${t.filter(r=>K(r)===n)} each=${oa} />`)}
    ${!t.length&&!Dt.value.length&&a`<div class="blank">
        <${q} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, reviews, and failed, stale, stuck, held and damaged tasks are listed here.</p>
      </div>`}
  <//>`}var sa=2e3;function aa(t){return t.startsWith("diff ")?"file":{"+":"added","-":"removed","@":"hunk"}[t[0]]??"context"}function ia({patch:t}){let[e,o]=b(sa),n=t.replace(/^(diff .*\n(?:(?:new|deleted) file .*\n)?)index .*\n(?:--- .*\n\+\+\+ .*\n)?/gm,"$1").trimEnd().split(`
`),r=n.slice(0,e).map(s=>a`<span data-line=${aa(s)}>${`${s}
`}</span>`);return a`<pre class="patch" role="group" aria-label="Patch" tabindex="0" children=${r} />
    ${n.length>e&&a`<button class="button quiet" onClick=${()=>o(1/0)}>
        Show all ${T(n.length)} lines
      </button>`}`}var la=({path:t,added:e,removed:o})=>a`<li key=${t} class="row changed-file">
    <code class="clip" title=${t}>${t}</code><span class="spacer"></span>
    <span class="faint"
      >${e===null?"binary":`+${T(e)} \u2212${T(o??0)}`}</span
    >
  </li>`,ca=t=>O("get_changes",{task_id:t}).catch(e=>{if(!(e instanceof $t&&e.code==="task_invalid_state"))throw e});function Yn({task:t}){let{data:e,error:o}=A(()=>ca(t.id),[t.version]),[n,r]=b(!1);return o?a`<p class="form-error" role="alert">${o.message}</p>`:e?.files.length?a`<${B}
    title="Changes"
    count=${e.files.length}
    tool=${a`<code class="faint" title=${e.commit}>${e.commit.slice(0,8)}</code>`}
  >
    <${L} items=${e.files} each=${la} />
    ${n||t.request?.kind==="review"?a`<${ia} patch=${e.patch} />`:a`<button class="button quiet unfold" onClick=${()=>r(!0)}>
            Show the patch
          </button>`}
    ${e.clipped&&a`<p class="faint">This is cut short. Git has all of it, in that commit.</p>`}
  <//>`:null}var pa={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]},ua=400,da=20,Vn=5e4,ma=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,fa=t=>t.split("\r").findLast(Boolean)??"",$a=t=>t.replace(ma,"").split(`
`).map(fa).join(`
`);function ha(t,e){let[o,n]=b(void 0),[r,s]=b("");return J(()=>{let[i,l,c]=["",0,e.outcome==="running"?da:1];async function p(){let u=await O("read_log",{task_id:t,attempt:e.number,offset:l});[i,l]=[i+u.text,u.offset],u.running||c--,n(f=>f&&!u.text&&!u.tail?f:{text:i,tail:u.tail}),s("")}async function d(){for(;c>0;)document.hidden||await p().catch(({message:u})=>s(u)),await new Promise(u=>setTimeout(u,ua))}return d(),()=>{c=0}},[]),{log:o,error:r}}function ba({text:t,tail:e}){let o=e?.omitted?`
\u2026 ${T(e.omitted)} bytes left out \u2026
`:"";return t+o+(e?.text??"")}function ga({id:t,attempt:e}){let{log:o,error:n}=ha(t,e),[r,s]=b(!1),i=Q(null),l=Q(!0);oe(()=>{l.current&&i.current?.scrollTo(0,i.current.scrollHeight)},[o]);let c=({currentTarget:f})=>{l.current=f.scrollHeight-f.scrollTop-f.clientHeight<8},p=o?ba(o):"",d=!r&&p.length>Vn,u=e.outcome==="running"?"No output yet.":"It printed nothing.";return a`${p?a`<pre
          class="run-log"
          ref=${i}
          role="log"
          aria-live="off"
          aria-label=${`Log of attempt ${e.number}`}
          tabindex="0"
          onScroll=${c}
          children=${$a(d?p.slice(-Vn):p)}
        />`:o&&a`<p class="faint">${u}</p>`}
  ${d&&a`<button class="button quiet" onClick=${()=>s(!0)}>Show from the start</button>`}
  ${n&&a`<p class="form-error" role="alert">${n}</p>`}`}function wa({id:t,attempt:e,open:o,toggle:n}){let{started_at:r,ended_at:s,reason:i}=e,[l,c]=pa[e.outcome];return a`<li class="run">
    <button class="run-title" aria-expanded=${o} title=${e.agent} onClick=${n}>
      <${q} look=${c} /><b>Attempt ${e.number}</b>
      <span class="clip">${l}${s&&` after ${at(s-r)}`}</span>
      <span class="spacer"></span><${U} time=${r} />
    </button>
    ${i&&a`<p class="run-reason">${i.split(`
`)[0]}</p>`}
    ${o&&a`<${ga} id=${t} attempt=${e} />`}
  </li>`}function Jn({task:t,detail:e}){let o=!!e,{data:n}=A(async()=>o?O("list_attempts",{task_id:t.id}):void 0,[t.version,o]),[r,s]=b(void 0),i=n?.attempts.toReversed()??[];if(!i.length)return null;let l=r??i[0].number,c=d=>S(d.currentTarget,()=>O("stop_run",{task_id:t.id,attempt:i[0].number,force:!0})),p=x.value&&i[0].outcome==="running";return a`<${Yn} task=${t} /><${B}
      title="Attempts"
      count=${i.length}
      tool=${p&&a`<button class="button" onClick=${c}>Stop</button>`}
    >
      <ul>
        ${i.map(d=>a`<${wa}
              key=${d.number}
              id=${t.id}
              attempt=${d}
              open=${d.number===l}
              toggle=${()=>s(d.number===l?0:d.number)}
            />`)}
      </ul>
    <//>`}var Xn=200,va=700,Zn=({safe:t,text:e})=>t?a`<div class="markdown" dangerouslySetInnerHTML=${{__html:t}}></div>`:a`<p class="plain-text">${e}</p>`;function ya({task:t}){let e=(r,s)=>a`<button
      class="tag clip"
      title=${`Filter by this ${r}`}
      onClick=${()=>de(r,s)}
    >
      ${s}
    </button>`,o=r=>r&&a`<${U} time=${r} />`,n=Object.entries({Owner:t.owner&&a`<${z} name=${t.owner} />`,Priority:a`${it[t.priority]} <span class="faint">P${t.priority}</span>`,Parent:t.parent&&a`<${P} id=${t.parent} />`,Labels:t.labels?.length&&t.labels.map(r=>e("label",r)),Phase:t.phase&&e("phase",t.phase),Created:o(t.created_at),Started:o(t.started_at),"Lease ends":t.lease_expires_at&&bt(t.lease_expires_at),"Kept work":t.work?.place&&a`<span class="plain-text">${t.work.place}</span>`,Completed:o(t.completed_at)}).filter(([,r])=>r);return a`<dl class="properties">
    ${n.map(([r,s])=>a`<dt>${r}</dt>
          <dd>${s}</dd>`)}
  </dl>`}function Qn({task:t,detail:e,field:o}){let[n,r]=b(!1),s=(e?.task??t)[o];if(!s)return null;let i=!n&&s.length>va;return a`<${B} title=${tt(o)}>
    <div class=${i?"folded":""} onFocusIn=${()=>r(!0)}>
      <${Zn} safe=${e?.html[o]} text=${s} />
    </div>
    ${i&&a`<button class="button quiet unfold" onClick=${()=>r(!0)}>Show all</button>`}
  <//>`}function ka({id:t}){let[e,o,n]=ve(`note/${t}`),r=i=>D(`Added a note to ${h(t)}`,"update_task",{task_id:t,note:i});return a`<form class="note-form" onSubmit=${i=>{i.preventDefault(),S(i.currentTarget,()=>n(r))}} onKeyDown=${Ut}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      value=${e}
      onInput=${i=>o(i.currentTarget.value)}
    />
    ${e.trim()&&a`<button class="button primary">Add note</button>`}
  </form>`}function Sa({task:t,detail:e}){let o=(e?.task??t).notes??[],n=x.value&&!t.gone&&t.state!=="invalid";return!o.length&&!n?null:a`<${B} title="Notes" count=${o.length}>
    ${o.map((r,s)=>a`<article class="note">
          <div class="row">
            <${z}
              name=${r.author||"unknown"}
            />${r.time?a`<${U} time=${r.time} />`:null}
          </div>
          <${Zn} safe=${e?.html.notes[s]} text=${r.text} />
        </article>`)}
    ${n&&a`<${ka} key="form" id=${t.id} />`}
  <//>`}function xa({task:t,detail:e}){let o=Object.entries((e?.task??t).metadata??{});return o.length?a`<${B} title="Metadata">
    <dl class="properties">
      ${o.map(([n,r])=>a`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof r=="string"?r:JSON.stringify(r)}
            </dd>`)}
    </dl>
  <//>`:null}function Ta({task:t}){let{data:e}=A(()=>mt({task_id:t.id,limit:Xn}),[t]);if(!e?.entries.length)return null;let o=({position:n,time:r,actor:s,verb:i,detail:l})=>a`<li key=${n} class="history-row">
      <span><b>${s}</b> ${i} this${l&&`: ${re(l)}`}</span
      ><${U} time=${r} />
    </li>`;return a`<${B} title="History">
    <${L} items=${e.entries.toReversed()} each=${o} />
    ${e.more&&a`<p class="faint">These are the latest ${Xn} changes.</p>`}
  <//>`}var tr=[Kn,An,ya,Jn,t=>a`<${Qn} field="result" ...${t} />`,t=>a`<${Qn} field="description" ...${t} />`,In,Pn,Dn,Nn,Sa,xa,Ta];var _a=400,er=["Abandon","Delete"],Ca=["Approve","Send back"],De=()=>M([]);function or({chosen:t}){let e=t.length>1,o=t[0]?.request?.kind==="review"?[...er,...Ca]:er,n=x.value?ge(t).filter(({action:r})=>e||!o.includes(r.label)):[];return a`<div class="side-actions row wrap">
    ${n.map(({action:r,ids:s})=>a`<button
          key=${r.label}
          class="button"
          title=${r.key&&`${r.label} (${r.key})`}
          onClick=${yt(i=>rt(r,s,i))}
        >
          ${r.label}${e&&a` <span class="faint">${s.length}</span>`}
        </button>`)}
  </div>`}function nr(){return a`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:e})=>Y({title:"Task actions",anchor:e,choices:()=>Rt(Gt(),{anchor:e})})}
  >
    <${E} name="more" />
  </button>`}function Ea({task:t}){let e=et.value?`?at=${To.value}`:"",o=`${Z(R.store??"")}/tasks/${encodeURIComponent(t.id)}/detail${e}`,n=!t.gone&&t.state!=="invalid",{data:r,error:s}=A(async()=>n?ht(o):void 0,[It.value],_a),i=c=>S(c.currentTarget,()=>we(t.id)),l=Ft.value==="attention"&&a`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${De}>
      <${E} name="left" />
    </button>`;return a`<${kt}
    label="Task"
    heading=${a`${l}<span class="id">${h(t.id)}</span><${lt} task=${t} />`}
    tools=${a`${x.value&&n&&a`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${i}><${E} name="edit" /></button>`}<${nr} />`}
    close=${De}
  >
    <h2 class="side-title">${t.subject}</h2>
    <${or} chosen=${[t]} />
    ${s&&!r&&a`<p class="form-error" role="alert">${s.message}</p>`}
    ${tr.map(c=>a`<${c} task=${t} detail=${n?r:void 0} />`)}
  <//>`}var Ra=()=>a`<${kt}
    label="Selection"
    heading=${a`<h2>${be(_.value)} selected</h2>`}
    tools=${a`<${nr} />`}
    close=${De}
  >
    <${or} chosen=${Kt()} />
    <${L}
      first=${20}
      items=${_.value}
      each=${t=>a`<li key=${t}><${P} id=${t} /></li>`}
    />
  <//>`,Oa=({id:t})=>a`<${kt} label="Task" heading=${a`<span class="id">${h(t)}</span>`} close=${De}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${et.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function Ma(){let[t,...e]=_.value;if(e.length)return a`<${Ra} />`;let o=gt(t);return o?a`<${Ea} key=${t} task=${o} />`:a`<${Oa} id=${t} />`}var Aa=2e3,$o=4,La=["in_progress","ready","question","review","blocked","held","stuck","failed","invalid"],rr={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},Ia=[["Look around first","Watch simulated agents work through a sample plan.","taskweb demo"],["Start a plan","Run this in your project, then serve it from there.",`taskweb init
taskweb add "Write the first task"
taskweb serve`],["Open a folder that you have","Name the project or its task folder.","taskweb serve path/to/project"]];function Pa({names:t,busy:e}){let o=e?"An unnamed agent is working":"Nobody is working";if(!t.length)return a`<span class="faint">${o}</span>`;let n=t.length-$o;return a`<span class="avatars"
      >${t.slice(0,$o).map(r=>a`<${Go} name=${r} />`)}</span
    >
    <span class="clip"
      >${t.slice(0,$o).join(", ")}${n>0&&` and ${n} more`}</span
    >`}var Da=({store:{name:t,title:e,unreadable:o}})=>a`<li>
    <a class="store" href=${Z(t)}>
      <div class="row">
        <h3 class="clip">${e}</h3>
        <span class="spacer"></span>
        <${q} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function Na({store:t}){if(t.unreadable)return a`<${Da} store=${t} />`;let{name:e,title:o,layout:n,counts:r,working:s,updated_at:i,problems:l}=t;return a`<li>
    <a class="store" href=${Z(e)}>
      <div class="row">
        <h3 class="clip">${o}</h3>
        ${rr[n]&&a`<span class="tag">${rr[n]}</span>`}
        <span class="spacer"></span>
        <span class="faint">${C(r.total??0,"task")}</span>
      </div>
      <${zo} counts=${r} />
      <div class="store-counts">
        ${La.filter(c=>Be(r,c)).map(c=>a`<span class="row"
              ><${q} look=${c} /><b>${T(Be(r,c))}</b
              >${F[c].word.toLowerCase()}</span
            >`)}
        ${l>0&&a`<span class="row"><${q} look="invalid" /><b>${C(l,"problem")}</b></span>`}
      </div>
      <div class="row">
        <${Pa} names=${s} busy=${!!r.in_progress} /><span
          class="spacer"
        ></span>
        ${i?a`<${U} time=${i} />`:null}
      </div>
    </a>
  </li>`}var Fa=()=>a`<h2>No task stores yet</h2>
    <p class="lead">
      Taskweb draws the folder of tasks that your agents share. Claude Code's task lists appear here
      by themselves, as soon as there is one.
    </p>
    <ul class="stores">
      ${Ia.map(([t,e,o])=>a`<li class="store">
            <h3>${t}</h3>
            <p class="faint">${e}</p>
            <pre><code>${o}</code></pre>
          </li>`)}
    </ul>`;function ja(){Tt(Aa,ae);let t=se.value;return a`<main class="home">
    <div>
      ${t.length?a`<h2>Stores</h2>
              <p class="lead">The most recently changed come first.</p>
              <ul class="stores">
                ${t.map(e=>a`<${Na} key=${e.name} store=${e} />`)}
              </ul>`:a`<${Fa} />`}
    </div>
  </main>`}function qa({entry:{position:t,time:e,actor:o,verb:n,detail:r,id:s,subject:i,count:l,undone:c}}){let p=({currentTarget:d})=>S(d,()=>Ve(u=>D(`Undid a change to ${h(s)}`,"undo",{position:t,force:u})));return a`<li class="activity-entry" data-position=${t}>
    <${z} name=${o} /><span class="verb">${n}</span>
    <${P} id=${s} subject=${i} />
    <span class="faint clip detail"
      >${[l>1&&`and ${C(l-1,"more task")}`,re(r)].filter(Boolean).join(" \xB7 ")}</span
    >
    ${c&&a`<span class="tag">undone</span>`}
    ${x.value&&!c&&a`<button class="button quiet square reveal" aria-label="Undo this change" title="Undo this change" onClick=${p}><${E} name="undo" /></button>`}
    <a
      class="button quiet square reveal"
      aria-label="Replay from here"
      title="Replay from here"
      ...${dt({view:null,at:String(t)})}
      ><${E} name="history"
    /></a>
    <${U} time=${e} />
  </li>`}function sr({history:{entries:t,more:e,loading:o,error:n,loadEarlier:r},passes:s}){let i=t.filter(c=>[c,...c.steps].some(({id:p})=>s(p))).reverse(),l=c=>a`<${qa} key=${c.position} entry=${c} />`;return a`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${e&&a`<button class="button quiet" onClick=${r}>Load earlier history</button>`}
      <button class="button" onClick=${Se}><${E} name="history" />Replay</button>
    </div>
    ${i.length?a`<div class="activity"><${L} first=${60} items=${i} each=${l} /></div>`:a`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var Ne="No owner";function Ba(t,e){let o=[],n=new Map;for(let{time:r,steps:s}of t)for(let{id:i,subject:l,status:c,owner:p,created:d}of s){let u=n.get(i);if(u&&!c&&u.owner===Ne&&(u.owner=p??Ne),!c&&(!u||u.owner===p))continue;u&&Object.assign(u,{end:r,outcome:c??"pending"}),n.delete(i);let f={id:i,subject:l,owner:p||e.get(i)?.owner||Ne,start:r};!c||c==="in_progress"?(n.set(i,{...f,end:1/0,outcome:"in_progress"}),o.push(n.get(i))):!u&&!d&&["completed","failed","aborted"].includes(c)&&o.push({...f,start:Math.min(r,e.get(i)?.started_at??r),end:r,outcome:c})}return o}function Wa({id:t,subject:e,owner:o,status:n,started_at:r,completed_at:s,updated_at:i}){let l=n==="in_progress",c=l?1/0:s??i,p=r??(l?i:o&&n==="completed"?c:0);return p&&c?[{id:t,subject:e,owner:o??Ne,start:p,end:c,outcome:n}]:[]}function ar(t,e){let o=Ba(t,e),n=new Set(o.map(({id:s})=>s));return[...[...e.values()].flatMap(s=>n.has(s.id)?[]:Wa(s)),...o].sort((s,i)=>s.start-i.start)}function ir(t,e){let o=new Map;for(let r of t){let s=o.get(r.owner)??[],i=s.find(l=>l[l.length-1].end<=r.start);i||s.length===8?(i??s[7]).push(r):s.push([r]),o.set(r.owner,s)}let n=new Set(t.filter(({end:r})=>r>e-36e5).map(({owner:r})=>r));return[...o].sort(([r],[s])=>+n.has(s)-+n.has(r)||r.localeCompare(s,[],{numeric:!0}))}var bo={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},ho=1500,lr=1e4,cr=110,ur=pe("range"),Lt=(t,{start:e,end:o})=>100*(Math.min(Math.max(t,e),o)-e)/(o-e);function dr(t){let e=ur.value??"";if(Object.hasOwn(bo,e))return{start:t-bo[e],end:t};let[o,n]=e.split("-").map(Number);return 0<o&&o<n&&n<2*t?{start:o,end:n}:void 0}function Ua({start:t,end:e}){let[o,n]=b(null),r=({clientX:p,currentTarget:d})=>{let{left:u,width:f}=d.getBoundingClientRect();return Math.round(t+(e-t)*Math.min(1,Math.max(0,(p-u)/f)))},[s,i]=o?.toSorted((p,d)=>p-d)??[],l={onPointerDown(p){p.currentTarget.setPointerCapture(p.pointerId),n([r(p),r(p)])},onPointerMove:p=>{o&&n([o[0],r(p)])},onLostPointerCapture(){i-s>Math.max(1e3,(e-t)/200)&&j({range:`${s}-${i}`}),n(null)}},c=o&&{left:`${Lt(s,{start:t,end:e})}%`,right:`${100-Lt(i,{start:t,end:e})}%`};return{handlers:l,place:c}}function Ha(t,e){let o=dr(e);if(o)return o;let n=Math.min(e,Math.max(...t.map(s=>s.end))),r=Math.max(n-t[0].start,lr)/100;return{start:Math.min(t[0].start,n-lr)-r,end:n+r}}function Ka({span:{id:t,subject:e,start:o,end:n,outcome:r},period:s,now:i,width:l}){let[c,p]=[Lt(o,s),Lt(Math.min(n,i),s)],d=r in F?r:"abandoned",u=r in F?F[d].word:r==="pending"?"Released":"Removed",f=`${h(t)} ${e}
${u}, ${at(Math.max(0,Math.min(n,i)-o))}, from ${bt(o)}`,m=(p-c)*l/100;return a`<a
    class="bar"
    data-id=${t}
    data-look=${d}
    aria-current=${_.value.includes(t)}
    aria-label=${f}
    title=${f}
    tabindex=${n>i?0:-1}
    style=${{left:`${c}%`,width:`${p-c}%`}}
    ...${dt({},[t])}
  >
    ${m>28&&a`<${q} look=${d} />`}${m>60&&a`<span class="clip">${e}</span>`}
  </a>`}function Ga({spans:t,now:e}){let{ref:o,width:n}=_t(),r=Ha(t,e),s=Ua(r),{step:i,times:l}=Ot(r.start,r.end,n/cr),c=l.filter(u=>(100-Lt(u,r))*n/100>cr/2),p=u=>({left:`${Lt(u,r)}%`}),d=u=>a`<${Ka}
      key=${`${u.id} ${u.start}`}
      span=${u}
      period=${r}
      now=${e}
      width=${n}
    />`;return a`<div class="lanes" tabindex="0" role="group" aria-label="Lanes" data-keyboard>
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div class="track" title="Drag to zoom in" ref=${o} ...${s.handlers}>
        ${s.place&&a`<div class="brush" style=${s.place}></div>`}
        ${c.map(u=>a`<span style=${p(u)}>${Jt(u,i)}</span>`)}
      </div>
    </div>
    ${ir(t,e).map(([u,f])=>a`<div class="lane" key=${u} role="group" aria-label=${u}>
          <${z} name=${u} />
          <div class="track">
            ${c.map(m=>a`<i style=${p(m)}></i>`)}${f.map(m=>a`<div class="bars">${m.map(d)}</div>`)}
          </div>
        </div>`)}
  </div>`}var za=()=>a`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(bo),null].map(t=>a`<button
          class="button quiet"
          aria-pressed=${ur.value===t}
          onClick=${()=>j({range:t})}
        >
          ${t??"All"}
        </button>`)}
  </div>`;function pr(t){let e=I().get(t);return!W.value||!!(e&&W.value(e))}function Ya(){let t=ke(),[,e]=b(0);Tt(1e3,()=>e(i=>i+1));let o=Date.now(),n=st(()=>ar(t.entries,I()),[t.entries,et.value]),r=dr(o)??{start:0,end:1/0},s=n.filter(({id:i,start:l,end:c})=>c>=r.start&&l<=r.end&&pr(i));return a`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${s.length>ho&&a`<span class="faint">The latest ${T(ho)} of ${T(s.length)}</span>`}
        <span class="spacer"></span><${za} />
      </div>
      ${s.length?a`<${Ga} spans=${s.slice(-ho)} now=${o} />`:a`<p class="nothing">
              ${t.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${sr} history=${t} passes=${pr} />
  </div>`}Sn();hn();document.documentElement.dataset.ready="";export{ra as Attention,Bs as Board,ja as Home,As as Insights,Ma as Panel,zr as Replay,Vs as Table,Ya as Timeline,nt as rewire,ns as runCommand,is as saveGraph};
