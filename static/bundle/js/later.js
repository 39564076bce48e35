/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */
import{$ as be,$a as ve,A as bo,Aa as Io,Ba as B,C as st,Ca as Po,D as Pt,Da as lt,E as Ie,Ea as ct,F as Pe,Fa as Do,G as De,Ga as Bt,H as wo,Ha as No,J as ee,Ja as oe,K as ko,Ka as Fo,L as te,La as G,M as vo,Ma as pt,N as yo,Na as we,O as x,Oa as jo,P as Dt,Pa as _,Q as D,Qa as ae,R as ge,Ra as dt,S as So,Sa as W,T as Nt,Ta as qo,U as rt,Ua as Y,Va as ie,W as _o,Wa as N,X as de,Xa as I,Y as at,Ya as ke,Z as xo,Za as P,_ as it,_a as ut,aa as C,ab as ye,b,ba as Ne,bb as Se,c as X,ca as Fe,cb as q,d as ot,da as F,db as Bo,e as ce,ea as O,f as fe,fa as To,g as $o,ga as ue,ha as Ft,ia as je,k as M,ka as A,l as ho,la as K,m as pe,ma as jt,n as $e,na as Q,o as nt,oa as E,p as v,pa as j,q as i,qa as Co,r as It,ra as Ro,s as T,sa as Eo,t as R,ta as Oo,u as Z,ua as qt,v as re,va as Mo,w as go,wa as Ao,x as he,xa as Lo,y as h}from"./chunk.js";var Wo=()=>globalThis.Notification?.permission==="granted",_e=()=>!!je.value&&Wo();async function mt(){if(_e())return void(je.value=null);je.value=null,await globalThis.Notification?.requestPermission(),Wo()?je.value="on":G("This browser does not allow notifications here. Change that in its site settings.")}var Wt=e=>e&&(at(e)||e.state==="invalid")&&K(e);function us(e){if(!e||!_e()||te.peek()||document.hasFocus())return;let t=e.flatMap(({before:r,after:a})=>a&&Wt(a)&&Wt(a)!==Wt(r)?[a]:[]),o=t.find(({stuck:r})=>!r)??t[0];if(!o)return;let n=t.length>1?`, and ${t.length-1} more`:"",s=new Notification(`${A[K(o)].word}: ${o.subject}`,{body:`${h(o.id)} in ${Pt.peek()?.title}${n}`,tag:`${Pt.peek()?.name}/${o.id}`});s.onclick=()=>{focus(),O([o.id])}}So(us);var Uo=100,Ut=({keys:e})=>i`<span class="keys">${e.split(" ").map(t=>i`<kbd>${t}</kbd>`)}</span>`,ms=({choice:{label:e,hint:t,key:o,look:n,checked:s}})=>i`${s!==void 0&&i`<span class="tick" data-checked=${s}><${E} name="check" /></span>`}
    ${n&&i`<${j} look=${n} />`}<span class="clip">${e}</span
    ><span class="spacer"></span>
    ${t&&i`<span class="faint">${t}</span>`}${o&&i`<${Ut} keys=${o} />`}`;function fs({title:e,choices:t,placeholder:o,close:n}){let[s,r]=b(""),[a,l]=b(0),c=ce(null),p=t(s).slice(0,Uo),d=Math.min(a,p.length-1);ot(()=>{c.current?.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})},[d,s]);let u=$=>$.checked===void 0?n($):$.run(),f=$=>{let w={ArrowDown:1,ArrowUp:-1}[$.key];if(w)l((d+w+p.length)%p.length||0);else if($.key==="Enter"&&p[d]&&!$.isComposing)u(p[d]);else return;$.preventDefault()},m=({currentTarget:$})=>{r($.value),l(0)},g={autofocus:!0,"aria-activedescendant":p.length?`choice-${d}`:null};return i`<div class="picker" onKeyDown=${f}>
    ${o&&i`<input
        role="combobox"
        aria-label=${e}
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
      aria-label=${e}
      tabindex="0"
      hidden=${!p.length}
      ref=${c}
      ...${o?{}:g}
    >
      ${p.map(($,w)=>i`${$.group!==p[w-1]?.group&&i`<div class="picker-group" aria-hidden="true">${$.group}</div>`}
            <div
              id=${`choice-${w}`}
              role="option"
              aria-selected=${w===d}
              aria-checked=${$.checked}
              onPointerMove=${()=>l(w)}
              onClick=${()=>u($)}
            >
              <${ms} choice=${$} />
            </div>`)}
    </div>
    ${!p.length&&i`<p class="picker-group" role="status">Nothing matches.</p>`}
  </div>`}async function V(e){await(await oe(fs,e))?.run()}function xe(e,t){let o=t.toLowerCase().split(/\s+/);return e.filter(({group:n="",label:s})=>o.every(r=>`${n} ${s}`.toLowerCase().includes(r)))}function Ht(e,t,o=[]){let[n,s]=[Io(e),e.trim().replace(/^#/,"")],r=a=>a.id===s?-1:+Q(a);return[...D().values()].filter(a=>n(a)&&!o.includes(a.id)).sort((a,l)=>r(a)-r(l)).slice(0,Uo).map(a=>({label:a.subject,hint:h(a.id),look:K(a),run:()=>t(a)}))}var qe=({title:e,anchor:t,except:o},n)=>V({title:e,anchor:t,placeholder:`${e}\u2026`,choices:s=>Ht(s,n,o)});var $s=100,hs=200,Be=[];async function gs({operation:e,ids:t,count:o,since:n}){let s=new Set(t);return(await v("get_history",{actor:M.user,since:n,limit:o+hs,partial:!0})).changes.filter(a=>a.operation===e).filter(({changes:a})=>!s.size||a.some(({id:l})=>s.has(l))).slice(-o)}function We(e,t){let o=gs(t).catch(()=>[]);Be.push({summary:e,events:o}),Be.length>$s&&Be.shift(),G(`${e}.`,{label:"Undo",run:()=>_(null,Gt)})}async function U(e,t,o){let n=ee.peek(),s=await v(t,o),r=[s.id??[],o.remove_blocked_by??[]].flat();return We(e,{operation:t,ids:r,count:1,since:n}),s}var ne=(e,t,o)=>U(`${h(e)} ${o?"now waits":"no longer waits"} for ${h(t)}`,"update_task",{task_id:e,[o?"add_blocked_by":"remove_blocked_by"]:[t]});async function Kt(e){try{await e(!1)}catch(t){let{code:o,details:n}=t;if(o!=="task_owner_mismatch")throw t;we(`Task ${n.task_id} belongs to ${n.owner}.`,void 0,{label:"Undo anyway",run:()=>_(null,()=>e(!0))})}}async function Gt(){let e=Be.pop();if(!e)return G("Nothing to undo here. The timeline can undo earlier changes.");await Kt(t=>bs(e,t))}async function bs(e,t){let o=await e.events;if(!o.length)return G("The history has no change for that. See the timeline.");try{for(;o.length;o.pop())await v("undo",{position:o.at(-1)?.position,force:t})}catch(n){throw n.code==="unreachable"&&Be.push(e),n}G(`Undone: ${e.summary}.`)}var Go=10,Ho=["task_owner_mismatch","task_claim_mismatch"],Ue=(...e)=>t=>e.includes(t.state),Ko=e=>!!(e.request||e.work)&&!["in_progress","invalid"].includes(e.state),L={claim:{label:"Claim",done:"Claimed",key:"T",operation:"claim_task",offered:Ue("ready")},complete:{label:"Complete",done:"Completed",key:"D",operation:"complete_task",bulk:"complete_tasks",args:{claim_first:!0},offered:e=>Ue("ready","in_progress")(e)&&!e.request},release:{label:"Release",done:"Released",key:"U",operation:"release_task",offered:Ue("in_progress")},fail:{label:"Fail",done:"Failed",operation:"fail_task",asks:{field:"reason",hint:"What went wrong?"},offered:Ue("in_progress")},retry:{label:"Retry",done:"Reopened",key:"R",operation:"retry_task",bulk:"retry_tasks",offered:Ue("failed","aborted","abandoned")},ask:{label:"Ask",done:"Asked about",operation:"ask_question",asks:{field:"text",hint:"What must someone else decide?",required:!0},offered:e=>e.state==="in_progress"&&e.owner===M.user&&!e.request},approve:{label:"Approve",done:"Approved",operation:"approve_work",offered:e=>Ko(e)&&!e.work?.approved},sendBack:{label:"Send back",done:"Sent back",operation:"request_changes",asks:{field:"text",hint:"What should the agent change?",required:!0},offered:Ko},reopen:{label:"Reopen",done:"Reopened",operation:"reopen_task",asks:{field:"reason",hint:"What is still to do?"},offered:e=>e.state==="completed"&&!e.gone,remark:({started:e})=>e.length?`. Already started from it: ${e.map(t=>h(t.id)).join(", ")}`:""},unhold:{label:"Lift hold",done:"Lifted the hold on",operation:"update_task",args:{hold:""},offered:e=>!!e.hold&&!Q(e)},hold:{label:"Hold",done:"Held",key:"H",operation:"update_task",asks:{field:"hold",hint:"Why must it wait?",required:!0},offered:e=>e.status==="pending"&&!e.hold},abandon:{label:"Abandon",done:"Abandoned",operation:"abandon_task",offered:e=>!Q(e)&&e.state!=="invalid"},delete:{label:"Delete",done:"Deleted",key:"Delete",operation:"delete_task",offered:e=>!e.gone&&e.state!=="invalid"}},ft=e=>e.length===1?h(e[0]):R(e.length,"task");async function ws(e,t,o){let n=ee.peek(),s=new Map,r="",a=t.length>1&&e.bulk,l=a||e.operation;for(let d of a?[t]:t.map(u=>[u])){!a&&t.length>=Go&&G(`${e.label}: ${h(d[0])}\u2026`);let u=a?{task_ids:d}:{task_id:d[0]};await v(l,{...e.args,...o,...u}).then(f=>r+=e.remark?.(f)??"",f=>d.forEach(m=>s.set(m,f)))}let c=t.filter(d=>!s.has(d)),p={operation:l,ids:c,count:a?1:c.length,since:n};return c.length&&We(`${e.done} ${ft(c)}${r}`,p),e===L.delete&&O(C.peek().filter(d=>!c.includes(d)),!0),s}async function Yo(e,t,o,n){let s=await ws(e,t,o),[r,...a]=new Set(s.values());if(!r)return;let l=a.length?` The store refused ${a.length} more.`:"",c=t.filter(m=>Ho.includes(s.get(m)?.code??"")),{task_id:p,owner:d="a leased claim"}=r.details,u=Ho.includes(r.code)?`Task ${p} belongs to ${d}.`:r.message,f={label:`${e.label} anyway`,run:()=>Yo(e,c,{...o,force:!0},n)};we(u+l,n,c.length?f:void 0)}async function se(e,t,o,n={}){let s=jo(o);if(pt(),e.asks||t.length>=Go){let r=await Fo({title:`${e.label} ${ft(t)}`,verb:e.label,...e.asks});if(r===void 0)return;e.asks&&r&&(n={...n,[e.asks.field]:r})}await Yo(e,t,n,s)}var $t=e=>Object.values(L).map(t=>({action:t,ids:e.filter(t.offered).map(({id:o})=>o)})).filter(({ids:t})=>t.length),Vo=e=>({label:"Set priority",done:"Changed the priority of",operation:"update_task",args:{priority:e},offered:()=>!0});var ks={subject:"Subject",description:"Description",priority:"Priority",labels:"Labels",phase:"Phase",parent:"Parent"},vs=Object.keys(ks),Yt=e=>({subject:e.subject??"",description:e.description??"",priority:String(e.priority??dt),labels:(e.labels??[]).join(", "),phase:e.phase??"",parent:e.parent??""}),Vt=(e,t)=>vs.filter(o=>e[o]!==t[o]);function Jo(e,t){let o=e.labels.split(",").map(s=>s.trim()),n={...e,priority:Number(e.priority),labels:o.filter(Boolean)};return Object.fromEntries(t.map(s=>[s,n[s]]))}async function ys(e,t,o){let n=Vt(t,o);if(!n.length)return;let s=await v("get_task",{task_id:e}),r=Yt(s);if(n.some(a=>r[a]!==t[a]&&r[a]!==o[a]))return r;await U(`Saved ${h(e)}`,"update_task",{task_id:e,version:s.version,...Jo(o,n)})}async function Ss(e,t){let o=[...new Set(["subject",...Vt(Yt({}),e)])],n={...Jo(e,o),blocked_by:t};O([(await U("Created a task","create_task",n)).id])}var _s=({field:e,theirs:t,take:o})=>i`<div class="clash" data-look="held" data-field=${e}>
    <div class="row">
      <b>Their ${e}</b><span class="spacer"></span
      ><button type="button" class="button" onClick=${o}>Use theirs</button>
    </div>
    <p class="plain-text">${(e==="priority"?ae[+t]:t)||"(empty)"}</p>
  </div>`;function zo({label:e,ids:t,most:o=1/0,except:n=[],set:s}){let r=({currentTarget:a})=>qe({title:e,anchor:a,except:[...t,...n]},({id:l})=>s([...t,l]));return i`<div class="field" role="group" aria-label=${e}>
    ${e}
    <div class="row wrap">
      ${t.map(a=>i`<button
            type="button"
            class="button chip"
            aria-label=${`Remove ${h(a)}`}
            onClick=${()=>s(t.filter(l=>l!==a))}
          >
            <span class="id">${h(a)}</span
            ><span class="clip">${D().get(a)?.subject}</span><${E} name="close" />
          </button>`)}
      ${t.length<o&&i`<button type="button" class="button" onClick=${r}><${E} name="plus" />Choose</button>`}
    </div>
  </div>`}function Xo({title:e,task:t,close:o}){let[n,s]=b(()=>Yt(t)),[r,a]=b(n),[l,c]=b(t.id?[]:t.blocked_by??[]),[p,d]=b([]),[u,f]=b(""),[m,g]=b(!1),$=(k,S)=>a(J=>({...J,[k]:S}));function w(k){let S=Vt(n,r);d(S.filter(J=>k[J]!==n[J])),a(J=>({...k,...Object.fromEntries(S.map(tt=>[tt,J[tt]]))})),s(k),f("Someone else changed this task while you were editing. Your text is kept, and theirs is shown under it.")}async function z(k){if(k.preventDefault(),!m){g(!0);try{let S=await(t.id?ys(t.id,n,r):Ss(r,l));S?w(S):o()}catch(S){if(!(S instanceof $e))throw S;f(S.message)}finally{g(!1)}}}let H=k=>({name:k,value:r[k],autocomplete:"off",onInput:({currentTarget:S})=>$(k,S.value)}),le=p.filter(k=>n[k]!==r[k]),y=(...k)=>k.filter(S=>le.includes(S)).map(S=>i`<${_s}
            field=${S}
            theirs=${n[S]}
            take=${()=>$(S,n[S])}
          />`);return i`<form class="form editor" onSubmit=${z} onKeyDown=${He}>
    <h2>${e}</h2>
    <label class="field">Subject<input required autofocus ...${H("subject")} /></label>
    <div>${y("subject")}</div>
    <label class="field"
      >Description<textarea rows="8" placeholder="Markdown" ...${H("description")} />
    </label>
    <div>${y("description")}</div>
    <div class="field-row">
      <label class="field"
        >Priority<select ...${H("priority")}>
          ${[...new Set([...ae.keys(),+r.priority])].map(k=>i`<option value=${k}>P${k} ${ae[k]}</option>`)}
        </select></label
      >
      <label class="field">Labels<input placeholder="api, docs" ...${H("labels")} /></label>
      <label class="field">Phase<input ...${H("phase")} /></label>
    </div>
    <div class="field-row">
      <${zo}
        label="Parent"
        most=${1}
        ids=${r.parent?[r.parent]:[]}
        except=${t.id?[t.id]:[]}
        set=${k=>$("parent",k[0]??"")}
      />
      ${!t.id&&i`<${zo} label="Waits for" ids=${l} set=${c} />`}
    </div>
    <div>${y("priority","labels","phase","parent")}</div>
    ${u&&i`<p class="form-error" role="alert">${u}</p>`}
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>Cancel</button>
      <button class="button primary">
        ${t.id?le.length?"Save mine":"Save":"Create task"}
      </button>
    </div>
  </form>`}function He(e){e.key!=="Enter"||!(e.ctrlKey||e.metaKey)||(e.preventDefault(),e.currentTarget.requestSubmit())}var Ke=(e={})=>oe(Xo,{title:"New task",task:e});async function ht(e){let t=await v("get_task",{task_id:e});await oe(Xo,{title:`Edit ${h(e)}`,task:t})}var Ge=()=>C.value.flatMap(e=>ge(e)??[]),zt=(e,t)=>qe({title:"Wait for",anchor:t,except:[e.id,...e.blocked_by]},({id:o})=>_(t,()=>ne(e.id,o,!0))),Jt=(e,t)=>qe({title:"Block",anchor:t,except:[e.id,...e.blocks]},({id:o})=>_(t,()=>ne(o,e.id,!0))),xs=(e,t)=>V({title:"Priority",anchor:t,choices:()=>ae.map((o,n)=>({label:o,hint:`P${n}`,run:()=>se(Vo(n),e,t)}))}),Qo=[{id:"edit",label:"Edit",key:"E",run:({id:e})=>ht(e)},{id:"note",label:"Add a note",key:"N",run:()=>document.getElementById("note")?.focus()},{id:"wait",label:"Wait for another task\u2026",key:"W",run:zt},{id:"block",label:"Block another task\u2026",key:"B",run:Jt},{id:"subtask",label:"Add a subtask",run:({id:e})=>Ke({parent:e})},{id:"follow-up",label:"Add a follow-up task",run:({id:e})=>Ke({blocked_by:[e]})}],Zo={id:"priority",label:"Set priority\u2026",key:"P"},en=[...Qo,Zo,...Object.values(L)],Ts=e=>Qo.map(t=>({...t,run:o=>t.run(e,o)})),Cs={id:"copy-link",label:"Copy link",when:()=>isSecureContext,run:()=>navigator.clipboard.writeText(location.href).then(()=>G("Copied the link."))};function Ye(){let e=Ge(),t=x.value?e.filter(({gone:r,state:a})=>!r&&a!=="invalid"):[],o=t.map(({id:r})=>r),n={...Zo,run:r=>xs(o,r)},s=$t(t).map(({action:r,ids:a})=>({id:r.label,label:r.label,key:r.key,run:l=>se(r,a,l)}));return[...e.length===1?t.flatMap(Ts):[],...o.length?[n]:[],...s,...e.length?[Cs]:[]].filter(r=>r.when?.()??!0)}var Rs=[["json","JSON","everything"],["markdown","Markdown","checklist"],["csv","CSV","spreadsheet"],["mermaid","Mermaid","diagram"],["dot","DOT","Graphviz"],["swarm","Swarm YAML","oh-my-pi"]],tn=()=>M.store&&!te.value;async function Es(e,t){let o=await v("export_tasks",{format:e,task_ids:t}),n=o.file_name.replace(/^[^.]*/,()=>M.store);Xt(new Blob([o.content],{type:o.media_type}),n);let s=[...(o.unreadable??[]).slice(0,1),...o.omitted];G([`Exported ${R(o.tasks,"task")}.`,...s].join(" "))}function on(e){let t=B.value,o=t&&[...D().values()].filter(t).map(({id:r})=>r),n=o?`Export ${R(o.length,"filtered task")} as`:"Export all tasks as",s=Rs.map(([r,a,l])=>({label:a,hint:l,group:n,run:()=>_(e,()=>Es(r,o))}));return V({title:"Export",anchor:e,choices:()=>s})}function Xt(e,t){let o=URL.createObjectURL(e);Object.assign(document.createElement("a"),{href:o,download:t}).click(),setTimeout(()=>URL.revokeObjectURL(o),6e4)}var gt="new",nn="keep",sn="drop",Ve="match:",Qt=e=>e===gt?{anew:!0}:e?{same_as:e}:{};function rn(e){let t=Object.entries(e),o=t.filter(([,n])=>n.startsWith(Ve));return{match:Object.fromEntries(o.map(([n,s])=>[n,s.slice(Ve.length)])),drop:t.filter(([,n])=>n===sn).map(([n])=>n)}}function an({plans:e,chosen:t,choose:o}){let n=(s,r,a)=>i`<label>
      <input type="radio" name="plan" checked=${t===s} onChange=${()=>o(s)} />
      <span>${r} <span class="faint">${a}</span></span>
    </label>`;return i`<fieldset class="exchange-question">
    <legend>Which plan is this?</legend>
    ${e.map(({id:s,name:r,place:a,present:l,time:c})=>{let p=c?`, imported ${go(c,Date.now())}`:"";return n(s,`A later version of ${a??r}`,R(l,"task")+p)})}
    ${n(gt,"A new plan","Leaves the tasks of other plans alone")}
  </fieldset>`}function ln({left:e,rows:t,fates:o,decide:n}){let s=new Set(Object.values(o)),r=({task_id:l,subject:c,suggestion:p})=>{let d=t.filter(({row:f})=>o[l]===Ve+f||!s.has(Ve+f));d.sort((f,m)=>+(m.row===p)-+(f.row===p));let u=({currentTarget:f})=>n({...o,[l]:f.value});return i`<li key=${l}>
      <label class="field">
        <span><span class="id">${h(l)}</span> ${c}</span>
        <select value=${o[l]??nn} onChange=${u}>
          <option value=${nn}>Keep it</option>
          <option value=${sn}>Drop it</option>
          ${d.map(({row:f,subject:m})=>i`<option key=${f} value=${Ve+f}>It is now “${m}”</option>`)}
        </select>
        ${!o[l]&&d[0]?.row===p&&i`<span class="faint">It may have become “${d[0].subject}”.</span>`}
      </label>
    </li>`},a=[...e].sort((l,c)=>+l.reported_before-+c.reported_before);return i`<fieldset class="exchange-question">
    <legend>No longer in the file</legend>
    <p class="faint">
      ${t.length>0&&"A reworded task keeps its notes, its links and its progress if you match it to its new line. "}
      Dropping a task deletes it.
    </p>
    <${I} items=${a} each=${r} first=${4} />
  </fieldset>`}var Os=16*1024*1024,Ms={conflict:"In conflict",skipped:"Skipped",reinterpreted:"Reinterpreted"},Te=e=>new $e({code:"invalid_arguments",message:e});async function As(e){let t="Use `taskweb import` for it.";if(e.size>Os)throw Te(`${e.name} is over 16 MiB. ${t}`);let o=await e.arrayBuffer().catch(()=>{throw Te(`${e.name} is a folder, or cannot be read. ${t}`)});try{return{name:e.name,content:new TextDecoder("utf-8",{fatal:!0}).decode(o)}}catch{throw Te(`${e.name} is not UTF-8 text. Save it as UTF-8.`)}}function Zt({name:e,tally:{total:t,...o}}){let n=Object.entries(o).filter(([,s])=>s).map(([s,r])=>`${T(r)} ${s==="conflicts"?"in conflict":s}`);return i`<div>
    <dt>${e}</dt>
    <dd><b>${T(t)}</b><span class="faint">${n.join(", ")}</span></dd>
  </div>`}function Ls({outcome:e,title:t,remarks:o}){let n=o.filter(r=>r.outcome===e),s=({row:r,line:a,reason:l})=>i`<li><b>${r}</b>${`${a?` (line ${a})`:""}: ${l}`}</li>`;return n.length?i`<details open=${e==="conflict"}>
    <summary>${`${t}: ${T(n.length)}`}</summary>
    <${I} items=${n} each=${s} />
  </details>`:null}function Is({report:e}){let{rows:t,edges:o,parents:n,remarks:s,preview:r,inherited:a,left_behind:l}=e,c=p=>i`<li class="row">
      <${ie} task=${p} /><span class="clip">${p.subject}</span>
    </li>`;return i`<dl class="exchange-counts">
      <${Zt} name="Rows" tally=${t} />
      <${Zt} name="Edges" tally=${o} />
      <${Zt} name="Parents" tally=${n} />
    </dl>
    <div class="exchange-details">
      ${a&&i`<p>Its history, recovery points and run logs come with it.</p>`}
      ${l&&i`<p>${`The history stays behind. ${l}`}</p>`}
      ${Object.entries(Ms).map(([p,d])=>i`<${Ls} outcome=${p} title=${d} remarks=${s} />`)}
      <${I} items=${r} each=${c} />
    </div>`}async function Ps(e,t,o,n){let s=await As(e),r=u=>v("import_tasks",{...s,...u,dry_run:!0}),a=u=>{let f=n.get(u)??r(Qt(u));return n.set(u,f),f},[l,c]=await Promise.all([a(""),a(t)]),p={...Qt(t),...rn(o)},d=Object.keys(o).length?await r(p):c;return{request:{...s,...p},plan:t,fates:o,first:l,base:c,report:d}}async function Ds(e){let t=ee.peek();await v("import_tasks",e),We(`Imported ${e.name}`,{operation:"import_tasks",ids:[],count:1,since:t})}function Ns({rows:e,archived:t=0,dropped:o=[]}){let n=e.added+e.updated+t;return o.length?n?`Import ${R(n,"task")}, drop ${T(o.length)}`:`Drop ${R(o.length,"task")}`:n?`Import ${R(n,"task")}`:""}function Fs({file:e,title:t,close:o}){let[{plan:n,fates:s},r]=b({plan:"",fates:{}}),[a]=b(()=>new Map),{data:l,error:c}=P(()=>Ps(e,n,s,a),[n,s]),[p,d]=b(!1),[u,f]=b(""),m=l?.report,g=m?Ns(m):"",$=l?.plan===n&&l.fates===s&&!m?.undecided,w=u||c?.message,z=S=>{S.preventDefault(),!(!l||!$)&&(d(!0),Ds(l.request).then(o,({message:J})=>{f(J),d(!1)}))},H=g?"Nothing has been written yet.":"There is nothing new to import.",le=l?.first.similar,y=l?.first.undecided?"":l?.first.plan??gt,k=l?.plan===n&&l.base.left;return i`<form class="form exchange" onSubmit=${z}>
    <h2 class="clip">${t}</h2>
    ${!w&&i`<p class="faint" role="status">${m?`Read as ${m.format}. ${H}`:"Reading\u2026"}</p>`}
    ${w&&i`<p class="clash" role="alert" data-look="failed">${w}</p>`}
    <div class="exchange-body">
      ${le&&i`<${an} plans=${le} chosen=${n||y} choose=${S=>r({plan:S,fates:{}})} />`}
      ${k&&i`<${ln} left=${k} rows=${l.base.new_rows??[]} fates=${s} decide=${S=>r({plan:n,fates:S})} />`}
      ${m&&!m.undecided&&i`<${Is} report=${m} />`}
    </div>
    <div class="form-buttons">
      <button type="button" class="button" onClick=${()=>o()}>
        ${g?"Cancel":"Close"}
      </button>
      ${g&&i`<button class="button primary" disabled=${p||!$}>${p?"Importing\u2026":m?.undecided?"Import":g}</button>`}
    </div>
  </form>`}var cn=e=>oe(Fs,{title:`Import ${e.name}`,file:e});function pn(){let e=Object.assign(document.createElement("input"),{type:"file"});e.onchange=()=>e.files?.[0]&&cn(e.files[0]),e.click()}function js(e){if(!M.store)throw Te("Open a store first, then drop the file on it.");if(!x.value)throw Te("Tasks cannot be changed here, so nothing can be imported.");if(e.length>1)throw Te("Drop one file at a time.");e.length&&cn(e[0])}function dn(){let{classList:e}=document.documentElement,t=o=>{let n=o.dataTransfer;if(!n?.types.includes("Files"))return;o.preventDefault();let s=!document.querySelector("dialog");e.toggle("dropping",o.type==="dragover"&&s&&x.value),o.type==="drop"&&s&&_(null,()=>js(n.files))};for(let o of["dragover","dragleave","drop"])addEventListener(o,t)}var qs={in_progress:"claimed",completed:"completed",failed:"failed",aborted:"aborted",abandoned:"abandoned"},un={undo:"undid a change to",answer_request:"answered",approve_work:"approved",request_changes:"sent back"},Bs=["subject","description","priority","labels","phase","parent","owner","metadata","result"],eo=140,Ws=e=>e.replace(/(?<!\S)(\*{1,2}|`)(\S[^*`]*)\1/g,"$2");function Us(e,t){let o=(n=[],s=[])=>n.filter(r=>!s.includes(r)).map(r=>h(r)).join(", ");return Object.entries({"waits for":o(t.blocked_by,e.blocked_by),"no longer waits for":o(e.blocked_by,t.blocked_by),blocks:o(t.blocks,e.blocks),"no longer blocks":o(e.blocks,t.blocks)}).flatMap(([n,s])=>s?`${n} ${s}`:[])}function Hs({before:e,after:t}){if(!e)return["created"];if(!t||t.gone)return["removed"];if("damage"in t)return t.damage?["damaged",t.damage]:["repaired"];if(t.request)return[t.request.kind==="question"?"asked about":"asked for a review of",t.request.text];if(t.status==="pending")return[e.status==="in_progress"?"released":"reopened"];if(t.status)return[qs[t.status],t.reason];if(t.claim&&t.started_at)return["took over"];if("hold"in t)return t.hold?["held",t.hold]:["lifted the hold on"];if(t.notes?.length>e.notes?.length)return["left a note on",Ws(t.notes.at(-1).text)];let[o,n]=[Us(e,t),Bs.filter(s=>s in t)];return[o.length&&!n.length?"rewired":"edited",[...n,...o].join(", ")]}function Ce({actor:e,operation:t,forced:o},n){let[s,r]=t in un?[un[t]]:Hs(n),l=[...[o&&"over someone else's claim",r?.slice(0,4*eo)].filter(Boolean).join(", ")];return{actor:t==="outside"?"Another program":e,verb:s,detail:l.slice(0,eo).join("")+(l.length>eo?"\u2026":"")}}var Ks=500;async function Gs(e){let t=await v("get_history",{before:e+1,limit:1,partial:!0}),o=Math.min(Math.max(e,t.begins),t.position),n=await v("get_graph",{position:o});return{at:e,graph:n,begins:t.begins,event:t.changes[0]}}function Ys({event:e}){let[t]=e?.changes??[];if(!e||!t)return i`<b>Where the history begins</b>`;let{actor:o,verb:n}=Ce(e,t),s=e.changes.length>1?`, and ${e.changes.length-1} more`:"";return i`<b>${he(e.time)}</b>
    <span class="faint"
      >${` ${o} ${n} ${h(t.id)} ${t.subject}${s}`}</span
    >`}function Vs(){let e=Math.max(0,Math.trunc(Number(Fe.value))||0),[t,o]=b(!1),n=ce(null),{data:s,error:r}=P(()=>Gs(e),[e]),[a,l]=[s?.begins??0,ee.value],c=d=>F({at:String(d)},{replace:!0});X(()=>{s&&Nt(s.graph)},[s]),X(()=>(n.current?.focus(),()=>Nt(null)),[]),X(()=>{if(!t||s?.at!==e)return;if(e>=l)return o(!1);let d=setTimeout(()=>c(Math.max(e,a)+1),Ks);return()=>clearTimeout(d)},[t,s]);let p=()=>{!t&&e>=l&&c(a),o(!t)};return i`<section class="replay" aria-label="Replay">
    <button
      class="button square"
      aria-label=${t?"Pause":"Play"}
      disabled=${a>=l}
      onClick=${p}
    >
      <${E} name=${t?"pause":"play"} />
    </button>
    <div>
      <p class="clip" role="status">
        ${r?r.message:s?i`<${Ys} event=${s.event} />`:"Loading\u2026"}
      </p>
      <input
        type="range"
        aria-label="Moment in history"
        ref=${n}
        min=${a}
        max=${l}
        value=${e}
        onInput=${d=>c(d.currentTarget.valueAsNumber)}
      />
    </div>
    <button class="button primary" onClick=${()=>F({at:null})}>Back to live</button>
  </section>`}function bt(){let e=be.value==="timeline"||be.value==="insights"?{view:null}:{};F(Fe.value?{at:null}:{at:String(ee.value),...e})}var zs=12;function Js(e){let t=new Map;for(let o of D().values())for(let n of Ao[e](o))t.set(n,(t.get(n)??0)+1);return[...t].sort((o,n)=>n[1]-o[1])}function mn(e){let t=Lo.map(n=>({facet:n,values:Js(n)})),o=n=>t.flatMap(({facet:s,values:r})=>r.slice(0,n?1/0:zs).map(([a,l])=>({group:Z(s),label:Do(s,a),hint:T(l),look:s==="state"?a:void 0,checked:Po(s,a),run:()=>lt(s,a)})));return V({title:"Filter",anchor:e,placeholder:"State, owner, label or phase\u2026",choices:n=>xe(o(n),n)})}var Xs=[{label:"Move",key:"\u2191 \u2193"},{label:"Change column on the board",key:"\u2190 \u2192"},{label:"Extend the selection",key:"Shift \u2191 \u2193"},{label:"Select all",key:"Ctrl A"},{label:"Go to the panel",key:"Enter"},{label:"Close the panel",key:"Escape"}];function wt({key:e="",ctrlKey:t,metaKey:o,altKey:n,shiftKey:s}){if(e==="Backspace"&&o)return"Delete";let r=/^[a-z]$/i.test(e);return[...[(t||o)&&"Ctrl",n&&"Alt",s&&r&&"Shift"].filter(Boolean),r?e.toUpperCase():e].join(" ")}var Qs=({groups:e,close:t})=>i`<div class="form shortcuts">
    <div class="row">
      <h2>Keyboard shortcuts</h2>
      <span class="spacer"></span>
      <button class="button quiet square" aria-label="Close" onClick=${()=>t()}>
        <${E} name="close" />
      </button>
    </div>
    <div class="shortcut-groups">
      ${Object.entries(e).map(([o,n])=>i`<section>
            <h3>${o}</h3>
            <dl>
              ${n.map(({label:s,key:r})=>r&&i`<div>
                    <dt>${s}</dt>
                    <dd><${Ut} keys=${r} /></dd>
                  </div>`)}
            </dl>
          </section>`)}
    </div>
  </div>`;function fn(e){let t={Anywhere:e.filter(({when:o})=>!o||o()),...yo&&{"Selected tasks":en},"Board and table":Xs,Graph:Mo};return oe(Qs,{title:"Keyboard shortcuts",groups:t})}var Re=()=>M.store,$n=()=>[{id:"palette",label:"Command palette",key:"Ctrl K",menu:!0,run:nr},{id:"create",label:"New task",key:"C",when:()=>x.value,run:()=>Ke()},{id:"undo",label:"Undo",key:"Ctrl Z",menu:!0,when:()=>x.value,run:Gt},...xo.map((e,t)=>({id:e,label:`${Z(e)} view`,key:`${t+1}`,when:Re,run:()=>Zs(e)})),{id:"search",label:"Search",key:"/",when:Re,run:()=>vt(".search input")},{id:"filter",label:"Filter\u2026",key:"F",when:Re,run:mn},{id:"clear",label:"Clear the filter",when:()=>B.value,run:ct},{id:"attention",label:"Needs attention",key:"A",when:Re,run:er},{id:"replay",label:Fe.value?"Back to live":"Replay history",menu:!0,when:Re,run:bt},{id:"import",label:"Import\u2026",menu:!0,when:()=>x.value,run:pn},{id:"export",label:"Export\u2026",menu:!0,when:tn,run:on},{id:"stores",label:"Switch store\u2026",key:"S",run:or},{id:"shortcuts",label:"Keyboard shortcuts",key:"?",menu:!0,run:()=>fn($n())},{id:"notify",label:`Turn desktop notifications ${_e()?"off":"on"}`,menu:!0,when:Re,run:mt},...["light","dark",null].map(e=>({id:`theme-${e}`,label:`${Z(e??"system")} theme`,menu:!0,when:()=>Ft.value!==e,run:()=>Ft.value=e})),{id:"admin",label:"Open the admin",menu:!0,when:()=>M.is_staff,run:()=>location.assign("/admin/")},{id:"password",label:"Change your password",menu:!0,when:()=>M.has_password,run:()=>location.assign("/password")},{id:"logout",label:`Log out ${M.user}`,menu:!0,run:tr}],kt=()=>$n().filter(({when:e})=>!e||e()),vt=e=>document.querySelector(e)?.focus();function hn(){be.value==="graph"?Bt()?.focus():vt(".main-view [data-keyboard]")}function Zs(e){F(To(e)),requestAnimationFrame(hn)}function er(){let e=Ne.value==="attention"&&!C.value.length;F({side:e?null:"attention"},{ids:[]}),requestAnimationFrame(()=>vt(".side"))}async function tr(){await fetch("/logout",{method:"POST",headers:{"X-CSRFToken":M.csrf_token}}),location.assign("/login")}var gn=()=>st.value.map(({name:e,title:t,counts:o})=>({label:t,hint:`${o.completed??0} / ${o.total??0}`,run:()=>location.assign(pe(e))}));function or(e){rt();let t={label:"All stores",run:()=>location.assign("/?all")};return V({title:"Stores",anchor:e,placeholder:"Find a store\u2026",choices:o=>xe([...gn(),t],o)})}var Ee=(e,{group:t,anchor:o})=>e.map(({label:n,key:s,run:r})=>({label:n,key:s,group:t,run:()=>_(o,()=>r(o))}));function nr(){let e=[...Ee(Ye(),{group:"Selection"}),...Ee(kt().filter(({id:o})=>o!=="palette"),{group:"Page"}),...Ee(be.value==="graph"?Bt()?.commands??[]:[],{group:"Graph"})],t=o=>[...xe(gn().map(n=>({...n,group:"Stores"})),o),...Ht(o,({id:n})=>O([n])).map(n=>({...n,group:"Tasks"}))];return V({title:"Command palette",placeholder:"Type a command, or find a task\u2026",choices:o=>o.trim()?[...xe(e,o),...t(o)]:e})}function sr(e,t){return e!=="menu"?_(t,()=>kt().find(o=>o.id===e)?.run(t)):V({title:"Menu",anchor:t,choices:()=>Ee(kt().filter(({menu:o})=>o),{})})}function rr(e){if(pt())return;let t=document.activeElement;if(e&&t.closest(".side"))return vt(".side");e?t.blur():C.value.length?O([]):Ne.value&&F({side:null}),hn()}function ar(e){if(e.defaultPrevented||e.isComposing||document.querySelector("dialog"))return;let t=wt(e),o=e.target.matches("textarea, select, input:not([type=range], [type=checkbox])");if(t==="Escape")return e.preventDefault(),rr(o);if(o&&t!=="Ctrl K")return;let n=[...kt(),...Ye()].find(s=>s.key===t);!n||e.repeat||(e.preventDefault(),_(null,()=>n.run()))}var bn=()=>addEventListener("keydown",ar);var ir=48,yt={scale:2,side:16e3,pixels:48e6};async function lr(e,t,o,n,s){let r=Co(o.bounds,ir),a=await{svg:pr,png:cr}[e](r,o,n,s);Xt(a,`${t}.${e}`)}function kn(e,t,o){t.blocks([o],e.theme.canvas),e.drawBackground(t,o),e.drawCards(t,o);for(let n of e.placeLabels(o))e.drawLabel(t,n)}function cr(e,t,o,n){let{x:s,y:r,width:a,height:l}=e,c=Math.min(yt.side/a,yt.side/l,Math.sqrt(yt.pixels/a/l)),p=Math.min(yt.scale,c),d=document.createElement("canvas");Object.assign(d,{width:Math.ceil(a*p),height:Math.ceil(l*p)});let u=d.getContext("2d");u.setTransform(p,0,0,p,-s*p,-r*p);let f=new qt(t,o,n,Math.min(1,p));return kn(f,new Eo(u,n.font),e),new Promise((m,g)=>d.toBlob($=>$?m($):g(new Error("it is too large for a PNG here, so try SVG"))))}function pr(e,t,o,n){let{x:s,y:r,width:a,height:l}=e,c=[s,r,a,l].join(" "),p=vn("svg",{viewBox:c,width:a,height:l,"font-family":n.font});return kn(new qt(t,o,n,1),dr(p),e),new Blob([new XMLSerializer().serializeToString(p)],{type:"image/svg+xml"})}function dr(e){let t=(o,n)=>e.appendChild(vn(o,n));return{box({x:o,y:n,width:s,height:r},a,l,c){t("rect",{x:o,y:n,width:s,height:r,rx:a,...ur(l),...c&&to(c)})},blocks(o,n){for(let s of o)this.box(s,0,n)},routes(o,n){for(let s of o)t("path",{d:wn(s,Ro),fill:"none",...to(n)}),t("path",{d:wn(s,Oo),fill:n.stroke})},text(o,n,s,{size:r,colour:a,weight:l=500,end:c}){let p={"font-size":r,"font-weight":l,"text-anchor":c?"end":void 0};t("text",{x:n,y:s+r*.35,fill:a,...p}).textContent=mr(o)},icon(o,n,s,r,a){let l=`translate(${n} ${s}) scale(${r/16})`,c={...to({stroke:a,width:1.5}),"stroke-linecap":"round"};t("path",{d:A[o].stroke,transform:l,fill:"none",...c}),A[o].fill&&t("path",{d:A[o].fill,transform:l,fill:a})}}}function vn(e,t){let o=document.createElementNS("http://www.w3.org/2000/svg",e);for(let[n,s]of Object.entries(t))s!==void 0&&o.setAttribute(n,String(s));return o}var ur=e=>({fill:e?.slice(0,7)??"none","fill-opacity":e?.[7]&&(parseInt(e.slice(7),16)/255).toFixed(3)}),to=({stroke:e,width:t,dash:o})=>({stroke:e,"stroke-width":t,"stroke-dasharray":o?.join(" ")});function wn(e,t){let o="",n=s=>(...r)=>{o+=s+r.map(a=>Math.round(a*10)/10).join(" ")};return t(e,{moveTo:n("M"),lineTo:n("L"),bezierCurveTo:n("C")}),o}var mr=e=>e.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,"\uFFFD");var yn=2e3,fr=200;function Sn(e){let{position:t,time:o,changes:n,undoes:s=[]}=e;if(!n.length||e.operation==="heartbeat")return[];let r=n.find(({before:c,after:p})=>!c||!p)??n[0],a=n.flatMap(({id:c,subject:p,before:d,after:u})=>{let f=u?u.status:"removed",m=u?.owner??d?.owner;return!d||f||u?.owner?[{id:c,subject:p,created:!d,status:f,owner:m}]:[]}),l={id:r.id,subject:r.subject};return[{position:t,time:o,...Ce(e,r),first:l,count:n.length,undoes:s,steps:a}]}function $r(e,t){return[...new Map(e.map(n=>[n.position,n])).values()].sort((n,s)=>n.position-s.position).slice(-t)}function St(){let[e,t]=b(yn),[o,n]=b({happenings:[],more:!1,loading:!0,error:""}),s=bo.value==="live";return X(()=>{if(!s)return;let r=[],a=(c,p={})=>n(d=>{let u=$r([...d.happenings,...c],e);return{...d,happenings:u,more:d.more||u.length===e,...p}}),l=c=>{r.length||setTimeout(()=>a(r.splice(0)),fr);for(let p of c)r.push(...Sn(p))};return Dt.add(l),v("get_history",{limit:e,partial:!0}).then(({changes:c,more:p})=>a(c.flatMap(Sn),{more:p,loading:!1,error:""}),c=>a([],{loading:!1,error:c.message})),()=>{Dt.delete(l)}},[s,e,ko.value]),{...o,loadEarlier:()=>t(e+yn)}}var[hr,oo,_n,ze]=[1e3,6e4,36e5,864e5],gr=[...[1,2,5,10,15,30].flatMap(e=>[e*hr,e*oo]),...[1,2,3,6,12].map(e=>e*_n),...[1,2,7,14,30,90,365].map(e=>e*ze)].sort((e,t)=>e-t);function Oe(e,t,o){let n=(t-e)/Math.max(o,1),s=gr.find(c=>c>=n)??Math.ceil(n/ze)*ze,r=new Date(t).getTimezoneOffset()*oo,a=Math.ceil((e-r)/s)*s+r,l=Math.max(0,Math.floor((t-a)/s)+1);return{step:s,times:Array.from({length:l},(c,p)=>a+p*s)}}function Je(e,t){let o=new Date(e);if(t>=90*ze)return o.toLocaleDateString([],{month:"short",year:"numeric"});let n=t>=_n&&o.getHours()===0;return t>=ze||n?o.toLocaleDateString([],{month:"short",day:"numeric"}):o.toLocaleTimeString([],{timeStyle:t<oo?"medium":"short",hourCycle:"h23"})}var[no,so,br,Xe,wr]=[180,8,22,44,8],kr=90;function vr(e){let t=10**Math.floor(Math.log10(Math.max(e,1))),o=t>1?[1,2,3,4,6,8,10]:[2,4,6,8,10];return t*(o.find(n=>n*t>=e)??10)}function yr({line:{look:e,values:t,shape:o},scale:{x:n,y:s}}){if(o==="bars"){let a=Math.max(1,(n(1)-n(0))*.72),l=t.map((c,p)=>c?`M${n(p)-a} ${s(0)}V${s(c)}h${a}V${s(0)}`:"");return i`<path class="chart-bars" data-look=${e} d=${l.join("")} />`}let r=`M${t.map((a,l)=>`${n(l)} ${s(a)}`).join("L")}`;return i`<g data-look=${e}>
    ${o==="area"&&i`<path class="chart-area" d=${`${r}V${s(0)}H${n(0)}`} />`}<path
      class="chart-line"
      d=${r}
    />
  </g>`}function _t({title:e,note:t,times:o,lines:n,unit:s=""}){let{ref:r,width:a}=ye(),[l,c]=b(null),[p,d]=[o.length-1,o[1]-o[0]],u=Math.min(l??p,p),f=s==="%"?100:vr(Math.max(...n.flatMap(({values:y})=>y))),m=a-Xe-wr,g={x:y=>Xe+m*y/p,y:y=>so+(no-so-br)*(1-y/f)},$=Oe(o[0],o[p],m/kr),w=$.times.map(y=>({time:y,x:g.x((y-o[0])/d)})).filter(({x:y})=>y<a-28),z=({offsetX:y})=>c(Math.max(0,Math.round((y-Xe)/m*p))),H=({name:y,look:k,values:S,shape:J})=>{let tt=J==="bars"&&l===null?S.reduce((ps,ds)=>ps+ds):S[u];return i`<span class="legend" data-look=${k}
      >${y} <b>${T(tt)+s}</b></span
    >`},le=n.map(({name:y,values:k})=>`${y} from ${k[0]}${s} to ${k[p]}${s}, at most ${Math.max(...k)}${s}`);return i`<section class="tile chart" aria-label=${e}>
    <div class="row wrap">
      <h2>${e}</h2>
      <span class="spacer"></span>
      ${l!==null&&i`<span class="faint">${Je(o[u],d)}</span>`}
      ${n.map(H)}
    </div>
    <p class="faint">${t}</p>
    <div ref=${r}>
      <svg
        width=${a}
        height=${no}
        role="img"
        aria-label=${le.join("; ")}
        onPointerMove=${z}
        onPointerLeave=${()=>c(null)}
      >
        ${a>0&&i`${[0,f/2,f].map(y=>i`<path class="chart-grid" d=${`M${Xe} ${g.y(y)}h${m}`} /><text
                  x=${Xe-8}
                  y=${g.y(y)+4}
                  text-anchor="end"
                  >${T(y)}${s}</text
                >`)}
          ${w.map(({time:y,x:k})=>i`<text x=${k} y=${no-4} text-anchor="middle">${Je(y,$.step)}</text>`)}
          ${n.map(y=>i`<${yr} line=${y} scale=${g} />`)}
          ${l!==null&&i`<path class="chart-cursor" d=${`M${g.x(u)} ${so}V${g.y(0)}`} />`}`}
      </svg>
    </div>
  </section>`}var Sr=60,_r=1e4;function xr(e,t){let o=new Map;for(let{time:s,steps:r}of t)for(let{id:a,created:l,status:c}of r)l&&o.set(`created ${a}`,s),o.set(`${c} ${a}`,s);let n=s=>{let r=p=>o.get(`${p} ${s.id}`),a=Q(s)?s.completed_at??r(s.status)??s.updated_at??0:1/0,l=s.status==="pending"?1/0:s.started_at??r("in_progress")??s.updated_at??0,c=Math.min(s.created_at??r("created")??0,a);return{task:s,born:c,started:Math.min(l,a),ended:a}};return new Map([...e].map(([s,r])=>[s,n(r)]))}function Tr(e){let t=r=>{let a=e.get(r);return a?.task.state==="completed"?a.ended:1/0},o=new Map([...e].map(([r,{task:a}])=>[r,a.blocked_by.reduce((l,c)=>Math.max(l,t(c)),0)])),n=new Map(o),s=(r,a=0)=>n.set(r,Math.max(n.get(r)??0,a));for(let[r,{task:a,ended:l}]of e){a.parent&&s(a.parent,l);let c=new Set(a.parent?[a.parent]:[]);for(let p of c)s(r,o.get(p)),c.add(e.get(p)?.task.parent??p)}return n}function Cr(e,t){let o=t[1]-t[0],n=a=>Math.min(t.length,Math.max(0,Math.ceil((a-t[0])/o))),s=new Array(t.length+1).fill(0);for(let[a,l]of e.filter(([c,p])=>c<p))s[n(a)]++,s[n(l)]--;let r=0;return t.map((a,l)=>r+=s[l])}function Rr(e,t){let o=e.flatMap(({born:c,started:p,ended:d})=>[c,p,d]).filter(c=>c>0&&c<1/0),n=o.reduce((c,p)=>Math.max(c,p),o.length?0:t),s=o.reduce((c,p)=>Math.min(c,p),n-_r),{step:r,times:a}=Oe(s,n,Sr),l=a[a.length-1]<n?[a[a.length-1]+r]:[];return{step:r,times:[a[0]-r,...a,...l]}}function xn(e,t,o){let n=xr(e,t),s=Tr(n),r=[...n.values()].filter(({task:m})=>o(m)),{step:a,times:l}=Rr(r,Date.now()),c=m=>Cr(r.map(m),l),p=c(({task:m,born:g,ended:$})=>[g,m.state==="abandoned"?$:1/0]),d=c(({task:m,ended:g})=>[m.state==="completed"?g:1/0,1/0]),u=c(({born:m})=>[m,1/0]),f=c(({task:m,born:g,started:$})=>{let w=m.state==="blocked"?1/0:Math.min($,s.get(m.id)??0);return[g,w===1/0&&m.state!=="blocked"?g:w]});return{times:l,step:a,total:p,completed:d,throughput:d.map((m,g)=>g?m-d[g-1]:0),blockedPercent:f.map((m,g)=>Math.round(100*m/(u[g]||1)))}}var Tn=1e3,Er=3e3,Cn=4,Or={"1 s":"second","1 min":"minute","1 h":"hour","1 d":"day","7 d":"week"},me=e=>e==null?"\u2013":re(e*1e3),Rn=({figures:e})=>i`<dl class="figures">
    ${Object.entries(e).map(([t,o])=>i`<div>
          <dt>${t}</dt>
          <dd>${o}</dd>
        </div>`)}
  </dl>`;function Mr(){let{happenings:e}=St(),t=async()=>xn(D(),e,B.value??(()=>!0)),{data:o}=P(t,[Ie.value,e,B.value],Tn);if(!o)return null;let{times:n,step:s,total:r,completed:a,throughput:l,blockedPercent:c}=o;return i`<${_t}
      title="Burn-up"
      note="Tasks planned, and tasks completed."
      times=${n}
      lines=${[{name:"Planned",look:"blocked",values:r,shape:"line"},{name:"Completed",look:"completed",values:a,shape:"area"}]}
    />
    <${_t}
      title="Throughput"
      note=${`Tasks completed per ${Or[re(s)]??re(s)}.`}
      times=${n}
      lines=${[{name:"Completed",look:"completed",values:l,shape:"bars"}]}
    />
    <${_t}
      title="Blocked ratio"
      note="The share of all tasks that were blocked, going by today's edges."
      unit="%"
      times=${n}
      lines=${[{name:"Blocked",look:"blocked",values:c,shape:"area"}]}
    />`}function Ar({bottlenecks:e}){let t=({id:o,subject:n,holds_up:s})=>i`<li key=${o} class="bottleneck">
      <${N} id=${o} subject=${n} />
      <span class="meter"
        ><span style=${{width:`${100*s/e[0].holds_up}%`}}></span></span
      ><b>${T(s)}</b>
    </li>`;return i`<section class="tile" aria-label="Bottlenecks">
    <h2>Bottlenecks</h2>
    <p class="faint">
      ${e.length?"The tasks that hold up the most work, and how many each holds up.":"No unfinished task holds up another."}
    </p>
    <ol class="short-list">
      ${e.slice(0,6).map(t)}
    </ol>
  </section>`}function Lr({plan:{forecast:e,order:t,waves:o,critical_path:n,unplannable:s},setAgents:r}){let a=({currentTarget:p})=>p.validity.valid&&r(p.valueAsNumber),l=e.samples?`Going by ${R(e.samples,"completed task")}, one takes about ${me(e.typical_seconds)}.`:"A forecast needs a task that was claimed and then completed.",c={"Time left":me(e.seconds),"Tasks left":T(t.length+s.length),Waves:i`<a ...${ue({view:null,waves:"1"})}>${T(o.length)}</a>`,"Critical path":i`<a ...${ue({view:null,critical:"1"})}
      >${R(n.length,"task")}</a
    >`};return i`<section class="tile" aria-label="Forecast">
    <div class="row">
      <h2>Forecast</h2>
      <span class="spacer"></span>
      <label class="row faint"
        >Agents<input
          type="number"
          required
          min="1"
          max="1000"
          defaultValue=${Cn}
          onInput=${a}
      /></label>
    </div>
    <p class="faint">
      ${l}
      ${s.length>0&&` A cycle keeps ${R(s.length,"task")} out of it.`}
    </p>
    <${Rn} figures=${c} />
  </section>`}function Ir(){let[e,t]=b(0);ke(Er,()=>t(c=>c+1));let{data:o,error:n}=P(()=>nt(`${ho}/health`),[e]),s=o?.lock_wait?.count?o.lock_wait:{},r=o?.lock_holder,a={"Load time":me(o?.load_seconds),"Write time":me(o?.write_seconds),"Lock wait, median":me(s.p50),"Lock wait, p99":me(s.p99),"Working now":Pe.value.in_progress??0,"Working at the peak":Math.max(o?.peak_concurrency??0,Pe.value.in_progress??0)},l=r?`${r.who??"Another program"} has held the lock for ${me(r.seconds)}.`:"The lock is free.";return i`<section class="tile" aria-label="Store health">
    <h2>Store health</h2>
    <p class="faint">${n?.message??l}</p>
    <${Rn} figures=${a} />
  </section>`}function Pr(){let[e,t]=b(Cn),{data:o,error:n}=P(()=>v("get_plan",{agents:e}),[Ie.value,e],Tn);return i`<div
    class="view insights"
    tabindex="0"
    role="group"
    aria-label="Insights"
    data-keyboard
  >
    <div class="tiles">
      <div><${Mr} /></div>
      <div>
        ${n&&i`<p class="tile form-error" role="alert">${n.message}</p>`}
        ${o&&i`<${Ar} bottlenecks=${o.bottlenecks} /><${Lr} plan=${o} setAgents=${t} />`}
        <${Ir} />
      </div>
    </div>
  </div>`}var xt=e=>{let t=ge(e);return!!(t&&Q(t))},Dr=e=>Z(e.replace(/^Task \S+ (“.*” )?\([a-z ]+\):? (is (?=with))?/s,""));function Me(e){if(e.state==="invalid")return e.damage??"Its file cannot be read.";if(e.gone)return"Another program removed this task's file after it was completed.";if(e.stale)return`${e.owner??"Its owner"} has gone silent. Release it, so that another agent can take it.`;if(e.state==="failed"||e.state==="aborted")return e.reason??"No reason was given.";if(e.state==="abandoned")return e.reason;if(e.why||e.state!=="blocked")return e.why;let{length:t}=e.waiting_on;return`It waits for ${t>4?R(t,"task"):e.waiting_on.map(o=>h(o)).join(", ")}.`}function En({task:e,detail:t}){let o=Me(e);if(!o||e.request)return null;let n=(t?.explanation?.root_causes??[]).filter(({task_id:r})=>r!==e.id),s=({task_id:r,message:a})=>i`<li class="cause">
      ${r&&i`<${N} id=${r} />`}
      <p class="faint">${Dr(a)}</p>
    </li>`;return i`<section class="callout" aria-label="Why it waits" data-look=${K(e)}>
    <p class="plain-text">${o}</p>
    ${n.length>0&&i`<h3>${n.length>1?"Root causes":"Root cause"}</h3>
        <${I} first=${3} items=${n} each=${s} />`}
  </section>`}function ro({ids:e,remove:t}){let o=n=>i`<li key=${n} class="row">
      <${N} id=${n} />
      ${t&&x.value&&i`<button
          class="button quiet square reveal"
          aria-label=${`Remove the edge with ${h(n)}`}
          title="Remove this edge"
          onClick=${s=>_(s.currentTarget,()=>t(n))}
        >
          <${E} name="close" />
        </button>`}
    </li>`;return i`<${I}
    items=${e.toSorted((n,s)=>+xt(n)-+xt(s))}
    each=${o}
  />`}function On({task:e,title:t,ids:o,addLabel:n,add:s,remove:r}){let a=x.value&&!e.gone&&e.state!=="invalid";if(!o.length&&!a)return null;let l=a&&i`<button
      class="button quiet square"
      aria-label=${n}
      title=${n}
      onClick=${c=>s(e,c.currentTarget)}
    >
      <${E} name="plus" />
    </button>`;return i`<${q} title=${t} count=${o.length} tool=${l}
    ><${ro} ids=${o} remove=${r}
  /><//>`}var Mn=({task:e})=>i`<${On}
    task=${e}
    title="Waits for"
    ids=${e.blocked_by}
    addLabel="Wait for another task"
    add=${zt}
    remove=${t=>ne(e.id,t,!1)}
  />`,An=({task:e})=>i`<${On}
    task=${e}
    title="Blocks"
    ids=${e.blocks}
    addLabel="Block another task"
    add=${Jt}
    remove=${t=>ne(t,e.id,!1)}
  />`;function Ln({task:e,detail:t}){let{frees:o=[],downstream:n=[]}=t?.explanation??{},s=n.filter(r=>!xt(r)).length;return Q(e)||!s?null:i`<${q} title="Finishing it frees" count=${o.length}>
    <${ro} ids=${o} />
    <p class="faint">
      ${o.length?"":"Nothing at once. "}It holds up ${R(s,"task")} in all.
    </p>
  <//>`}function In({detail:e}){let t=e?.task.children??[],o=i`<span class="faint">${t.filter(xt).length} finished</span>`;return t.length>0&&i`<${q} title="Subtasks" count=${t.length} tool=${o}><${ro} ids=${t} /><//>`}var Pn=6;function Tt(e,t,o=0){let{ref:n,height:s}=ye(),[r,a]=b(0),l=C.value.at(-1);X(()=>{let[m,g]=[n.current,e.indexOf(l)];if(!m||g<0)return;let $=(g+1)*t+o-m.clientHeight;m.scrollTop=Math.min(g*t,Math.max(m.scrollTop,$))},[l]);let c=Math.max(0,Math.min(r,e.items.length)-Pn),p=Math.ceil((s||innerHeight)/t)+2*Pn,d=e.items.slice(c,c+p).map((m,g)=>({task:m,index:c+g})),u=()=>a(Math.floor((n.current?.scrollTop??0)/t)),f=d.some(({task:m})=>m.id===l)?`row-${l}`:null;return{rows:d,scroller:{ref:n,onScroll:u,"aria-activedescendant":f},size:{height:`${e.items.length*t}px`}}}var Ct=()=>fe(()=>new Set(C.value),[C.value]);function ao(e){let t=C.value.filter(o=>o!==e);O(t.length<C.value.length?t:[...t,e])}function Dn(e,t){let o=e.indexOf(C.value[0]),n=o<0?t:o,s=e.items.slice(Math.min(n,t),Math.max(n,t)+1).map(({id:r})=>r);O(n>t?s.reverse():s,o>=0)}function Rt(e,t,o){let{id:n}=t.items[o];e.shiftKey?Dn(t,o):e.ctrlKey||e.metaKey?ao(n):O([n])}function Et(e,t){if(e.target!==e.currentTarget)return;let[o,n,s]=[wt(e),t.indexOf(C.value.at(-1)),t.items.length-1],r={ArrowDown:n+1,J:n+1,ArrowUp:n-1,K:n-1,PageDown:n+10,PageUp:n-10,Home:0,End:s};if(o in r&&s>=0){let a=Math.max(0,Math.min(s,r[o]));e.shiftKey?Dn(t,a):O([t.items[a].id],n>=0)}else if(o==="Ctrl A")O(t.items.map(({id:a})=>a).reverse());else if(o==="Enter")No();else return;e.preventDefault()}var Nn=()=>i`<div class="blank">
    <h2>No task matches</h2>
    <p>Try fewer words, or take a filter off.</p>
    <button class="button" onClick=${ct}>Clear the filter</button>
  </div>`;var jn=96;function Fn(e){return e.state==="in_progress"?L.release:e.state==="completed"?L.reopen:e.status!=="pending"?L.retry:e.hold?L.unhold:void 0}var Nr=[{states:["blocked"],arrive:Fn},{states:["held"],arrive:()=>L.hold},{states:["ready"],arrive:Fn},{states:["in_progress"],arrive:()=>L.claim},{states:["failed","aborted","invalid"],arrive:()=>L.fail},{states:["completed","abandoned"],arrive:()=>L.complete}],Fr=(e,t)=>+!e.stuck-+!t.stuck||e.priority-t.priority,jr=(e,t)=>(t.completed_at??0)-(e.completed_at??0),Qe=[];async function qr(e,t){let o=Qe.filter(s=>!e.states.includes(s.state)),n=t.firstElementChild;Qe=[];for(let s of new Set(o.map(e.arrive))){let r=o.filter(a=>e.arrive(a)===s);s?await se(s,r.map(({id:a})=>a),n):we(Me(r[0])??`To block ${h(r[0].id)}, make it wait for another task.`,n.getBoundingClientRect())}}function Br(e){let t={ArrowLeft:-1,ArrowRight:1}[e.key];if(!t||e.altKey)return;e.preventDefault();let o=[...document.querySelectorAll(".cards[role=listbox]")],n=o[o.indexOf(e.target)+t],s=n?.getBoundingClientRect().top,r=[...n?.querySelectorAll(".card")??[]].find(a=>a.getBoundingClientRect().top>=s);n?.focus(),r&&O([r.dataset.id??""],!0)}function Wr({task:e,lane:t,index:o,total:n,selected:s,onClick:r}){let a=c=>{Qe=s?Ge():[e],c.dataTransfer?.setData("text/plain",`${h(e.id)} ${e.subject}`)},l=K(e);return i`<div
    id=${`row-${e.id}`}
    class="card"
    role="option"
    aria-selected=${s}
    aria-posinset=${o+1}
    aria-setsize=${n}
    data-id=${e.id}
    data-state=${e.state}
    data-look=${l}
    draggable=${x.value}
    style=${{top:`${o*jn}px`}}
    onClick=${r}
    onDragStart=${a}
    onDragEnd=${()=>Qe=[]}
  >
    <p title=${e.subject}>${e.subject}</p>
    <div class="row">
      <span class="id">${h(e.id)}</span>
      ${e.priority!==dt&&i`<span class="priority" data-priority=${e.priority}>P${e.priority}</span>`}
      <span class="spacer"></span>
      ${l!==t.states[0]?i`<${ie} task=${e} />`:e.owner?i`<${Y} name=${e.owner} />`:e.labels?.length?i`<span class="tag clip">${e.labels[0]}</span>`:null}
    </div>
  </div>`}function Ur({lane:e}){let[[t],o]=[e.states,B.value],n=$o(w=>e.states.includes(w.state)&&(!o||o(w)),[o]),s=de(n,t==="completed"?jr:Fr),{rows:r,scroller:a,size:l}=Tt(s,jn),[c,p]=b(!1),d=Ct(),u=s.items.length,f=w=>{Qe.every(z=>e.states.includes(z.state))||(w.preventDefault(),p(!0))},m=w=>{w.preventDefault(),p(!1),qr(e,w.currentTarget)},g=C.value.length?s.indexOf(C.value.at(-1))>=0:u>0,$={role:"listbox","aria-label":A[t].word,"aria-multiselectable":!0,tabindex:0,"data-keyboard":g?"":null};return i`<section
    class="column"
    data-column=${t}
    data-over=${c}
    onDragEnter=${f}
    onDragOver=${f}
    onDragLeave=${()=>p(!1)}
    onDrop=${m}
  >
    <h2 class="row">
      <${j} look=${t} />${A[t].word}<span class="faint">${T(u)}</span>
    </h2>
    <div
      class="cards"
      onKeyDown=${w=>Et(w,s)}
      ...${a}
      ...${u?$:{tabindex:-1}}
    >
      <div class="rows" style=${l}>
        ${r.map(({task:w,index:z})=>i`<${Wr} key=${w.id} task=${w} lane=${e} index=${z} total=${u} selected=${d.has(w.id)} onClick=${H=>Rt(H,s,z)} />`)}
      </div>
      ${!u&&i`<p class="faint">No tasks</p>`}
    </div>
  </section>`}function Hr(){return i`<div class="view board" onKeyDown=${Br}>
    ${Nr.map(e=>i`<${Ur} lane=${e} />`)}
  </div>`}var io=36,Kr=["question","review","invalid","failed","aborted","stale","in_progress","ready","stuck","held","blocked","completed","abandoned"],Gr,qn=it("sort"),Yr=()=>!0,Vr=e=>!!e.phase,Ot=e=>(t,o)=>+!e(t)-+!e(o)||(Gr??=new Intl.Collator([],{numeric:!0})).compare(e(t)??"",e(o)??""),Ze=e=>(t,o)=>e(t)-e(o),zr=Ze(e=>Kr.indexOf(K(e)));function Jr({labels:e}){let t=e.slice(0,e.slice(0,2).join("").length>18?1:2),o=e.length-t.length;return i`${t.map(n=>i`<span class="tag clip">${n}</span>`)}
  ${o>0&&i`<span class="id" title=${e.join(", ")}>+${o}</span>`}`}var Mt={id:{title:"ID",order:_o,cell:e=>i`<span class="id clip">${h(e.id)}</span>`},subject:{title:"Subject",order:Ot(e=>e.subject),cell:e=>i`<span class="clip" title=${e.subject}>${e.subject}</span>`},state:{title:"State",order:(e,t)=>zr(e,t)||e.priority-t.priority,cell:e=>i`<${ie} task=${e} />`},owner:{title:"Owner",order:Ot(e=>e.owner),cell:e=>e.owner&&i`<${Y} name=${e.owner} />`},priority:{title:"Priority",order:Ze(e=>e.priority),cell:e=>i`<span class="priority" data-priority=${e.priority}>P${e.priority}</span>`},labels:{title:"Labels",order:Ot(e=>e.labels?.[0]),cell:({labels:e=[]})=>i`<${Jr} labels=${e} />`},phase:{title:"Phase",order:Ot(e=>e.phase),cell:e=>i`<span class="clip">${e.phase}</span>`},waits:{title:"Waits for",order:Ze(e=>-e.waiting_on.length),cell:e=>e.waiting_on.length||""},blocks:{title:"Blocks",order:Ze(e=>-e.blocks.length),cell:e=>e.blocks.length||""},updated:{title:"Updated",order:Ze(e=>-(e.updated_at??0)),cell:e=>e.updated_at?i`<${W} time=${e.updated_at} />`:""}},Xr=({by:e,reversed:t})=>i`<div class="table-row table-head" role="row" aria-rowindex="1">
    <div role="columnheader" data-column="tick"><span class="visually-hidden">Selected</span></div>
    ${Object.entries(Mt).map(([o,{title:n}])=>i`<div
          role="columnheader"
          data-column=${o}
          aria-sort=${o===e?t?"descending":"ascending":null}
        >
          <button onClick=${()=>F({sort:o===e&&!t?`-${o}`:o})}>
            ${n}${o===e&&i`<${E} name=${t?"up":"down"} />`}
          </button>
        </div>`)}
  </div>`;function Qr({task:e,index:t,selected:o,onClick:n}){let s=r=>{r.stopPropagation(),ao(e.id)};return i`<div
    id=${`row-${e.id}`}
    class="table-row"
    role="row"
    aria-rowindex=${t+2}
    aria-selected=${o}
    data-id=${e.id}
    data-state=${e.state}
    style=${{top:`${t*io}px`}}
    onClick=${n}
  >
    <div role="gridcell" data-column="tick" onClick=${s}>
      <span class="tick" data-checked=${o}><${E} name="check" /></span>
    </div>
    ${Object.entries(Mt).map(([r,{cell:a}])=>i`<div role="gridcell" data-column=${r}>${a(e)}</div>`)}
  </div>`}function Zr(){let e=qn.value?.replace(/^-/,"")??"",[t,o]=Object.hasOwn(Mt,e)?[e,e!==qn.value]:["state",!1],{order:n}=Mt[t],s=fe(()=>o?((u,f)=>n(f,u)):n,[n,o]),r=de(B.value??Yr,s),{rows:a,scroller:l,size:c}=Tt(r,io,io),p=Ct(),d=de(Vr).items.length>0;return i`<div class="view">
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
      onKeyDown=${u=>Et(u,r)}
      ...${l}
    >
      <${Xr} by=${t} reversed=${o} />
      <div class="rows" role="rowgroup" style=${c}>
        ${a.map(({task:u,index:f})=>i`<${Qr} key=${u.id} task=${u} index=${f} selected=${p.has(u.id)} onClick=${m=>Rt(m,r,f)} />`)}
      </div>
    </div>
    ${!r.items.length&&i`<${Nn} />`}
  </div>`}var ea={question:{operation:"answer_request",label:"Answer",done:"Answered"},review:{operation:"request_changes",label:"Send back",done:"Sent back"}},Bn={question:"Your answer\u2026",review:"What should the agent change?"};function lo({task:e,request:t}){let{kind:o,choices:n=[]}=t,{operation:s,label:r,done:a}=ea[o],[l,c,p]=ut(`reply/${e.id}`);if(!x.value)return null;let d={task_id:e.id,version:e.version},u=$=>U(`${a} ${h(e.id)}`,s,{...d,text:$}),f=()=>U(`Approved ${h(e.id)}`,"approve_work",d),m=$=>{$.preventDefault(),_($.currentTarget,()=>p(u))},g=($,w,z="")=>i`<button
      type="button"
      class=${`button ${z}`}
      onClick=${ve(H=>_(H,w))}
    >
      <span class="clip">${$}</span>
    </button>`;return i`<form class="request-form" onSubmit=${m} onKeyDown=${He}>
    <textarea
      rows="2"
      aria-label=${Bn[o]}
      placeholder=${Bn[o]}
      value=${l}
      onInput=${$=>c($.currentTarget.value)}
    />
    <div class="row wrap">
      ${o==="review"&&g("Approve",f,l.trim()?"":"primary")}
      <button class=${`button ${l.trim()?"primary":""}`} disabled=${!l.trim()}>
        ${r}
      </button>
      ${n.map($=>g($,()=>u($)))}
    </div>
  </form>`}function Wn({task:e,detail:t}){let{request:o}=e;if(!o)return null;let n=t?.task.request,{text:s}=n?.asked_at===o.asked_at?n:o;return i`<section
    class="callout request"
    aria-label=${A[o.kind].word}
    data-look=${o.kind}
  >
    <div class="row">
      <${Y} name=${o.asked_by} /><${W} time=${o.asked_at} />
    </div>
    <p class="plain-text request-text" tabindex="0">${s}</p>
    <${lo} task=${e} request=${o} />
  </section>`}var ta=["question","review","failed","aborted","stale","held","stuck"],Hn=["failed","aborted","abandoned"],oa=[...Hn,"missing","invalid","circular","rewound"],et=(e,t,o=e.label,n)=>({label:o,run:s=>se(e,[t],s,n)}),co=(e,t)=>({label:`Stop ${h(e)} waiting for ${h(t)}`,run:()=>ne(e,t,!1)}),Ae=(e,t)=>M.can_administer?[{label:e,run:()=>U("Repaired the store","doctor",t)}]:[];function na(e){return e.stale?[et(L.release,e.id,"Release",{force:!0})]:e.state==="held"?[et(L.unhold,e.id)]:[et(L.retry,e.id),et(L.abandon,e.id)]}function sa(e,{kind:t,task_id:o}){let n=e.waiting_on.includes(o)?[co(e.id,o)]:[];return Hn.includes(t)?[et(L.retry,o,`Retry ${h(o)}`),...n]:n.length?n:[{label:"Show the cause",run:()=>O([e.id])}]}function ra({kind:e,task_id:t,file:o,related:n=[]}){if(e==="cycle"){let s=a=>n.includes(a);return[...new Set(n)].flatMap(a=>(D().get(a)?.blocked_by??[]).filter(s).map(l=>co(a,l))).slice(0,4)}return e==="interrupted"||e==="damaged_history"?Ae("Dismiss",{fix:!0}):t?e==="missing_blocker"?n.map(s=>co(t,s)):e==="missing_parent"?[{label:"Clear the parent",run:()=>U(`Cleared the parent of ${h(t)}`,"update_task",{task_id:t,parent:""})}]:e==="rewound"?[...Ae("Accept the file",{accept:[t]}),...Ae("Restore the newer version",{revert:[t]})]:e==="conflict"?[...Ae("Keep it as it is",{accept:[t]}),...Ae("Take the other side",{revert:[t]})]:D().get(t)?.subject===o?[]:Ae("Repair the file",{fix:!0}):[]}var po=({heading:e,words:t,remedies:o})=>i`<li class="attention-item">
    ${e} ${t&&i`<p class="faint plain-text">${It(t)}</p>`}
    ${x.value&&o.length>0&&i`<div class="row wrap">
        ${o.map(({label:n,run:s})=>i`<button class="button" onClick=${ve(r=>_(r,()=>s(r)))}>${n}</button>`)}
      </div>`}
  </li>`;function aa({task:e}){let{failed:t,aborted:o,abandoned:n}=Pe.value,s=()=>v("explain_task",{task_id:e.id}),{data:r}=P(s,[e,t,o,n,De.value]),a=r?.root_causes.find(({kind:l})=>oa.includes(l));return i`<${po}
    heading=${i`<${N} id=${e.id} />`}
    words=${a?.message??Me(e)}
    remedies=${a?sa(e,a):[]}
  />`}function ia(e){return e.request?i`<li key=${e.id} class="attention-item">
      <${N} id=${e.id} />
      <p class="faint plain-text">${e.request.text}</p>
      <${lo} task=${e} request=${e.request} />
    </li>`:e.stuck?i`<${aa} key=${e.id} task=${e} />`:i`<${po}
    key=${e.id}
    heading=${i`<${N} id=${e.id} />`}
    words=${e.state==="held"?e.hold:Me(e)}
    remedies=${na(e)}
  />`}function la(e){let{task_id:t,file:o,message:n,remedy:s,kind:r}=e,a=x.value?ra(e):[],l=t&&r!=="damaged"?i`<${N} id=${t} />`:i`<span class="task-link"
          ><${j} look="invalid" /><code class="clip">${o??"Store"}</code></span
        >`;return i`<${po}
    key=${n}
    heading=${l}
    words=${a.length?n:`${n}
${s}`}
    remedies=${a}
  />`}var Un=({title:e,items:t,each:o})=>t.length>0&&i`<${q} title=${e} count=${t.length}
    ><${I} items=${t} each=${o}
  /><//>`;function ca(){let{items:e}=de(at),t=wo.value-De.value.length,o=i`<label class="row faint"
    ><input
      type="checkbox"
      checked=${_e()}
      onClick=${n=>(n.preventDefault(),setTimeout(mt))}
    />Notify me</label
  >`;return i`<${Se}
    label="Needs attention"
    heading=${i`<h2>Needs attention</h2>`}
    tools=${o}
    close=${()=>F({side:null})}
  >
    <${Un} title="Problems" items=${De.value} each=${la} />
    ${t>0&&i`<p class="faint">${It(`\`taskweb doctor\` lists ${t} more.`)}</p>`}
    ${ta.map(n=>i`<${Un} title=${A[n].word} items=${e.filter(s=>K(s)===n)} each=${ia} />`)}
    ${!e.length&&!De.value.length&&i`<div class="blank">
        <${j} look="completed" />
        <h2>Nothing needs you</h2>
        <p>Questions, reviews, and failed, stale, stuck, held and damaged tasks are listed here.</p>
      </div>`}
  <//>`}var pa=2e3;function da(e){return e.startsWith("diff ")?"file":{"+":"added","-":"removed","@":"hunk"}[e[0]]??"context"}function ua({patch:e}){let[t,o]=b(pa),n=e.replace(/^(diff .*\n(?:(?:new|deleted) file .*\n)?)index .*\n(?:--- .*\n\+\+\+ .*\n)?/gm,"$1").trimEnd().split(`
`),s=n.slice(0,t).map(r=>i`<span data-line=${da(r)}>${`${r}
`}</span>`);return i`<pre class="patch" role="group" aria-label="Patch" tabindex="0" children=${s} />
    ${n.length>t&&i`<button class="button quiet" onClick=${()=>o(1/0)}>
        Show all ${T(n.length)} lines
      </button>`}`}var ma=({path:e,added:t,removed:o})=>i`<li key=${e} class="row changed-file">
    <code class="clip" title=${e}>${e}</code><span class="spacer"></span>
    <span class="faint"
      >${t===null?"binary":`+${T(t)} \u2212${T(o??0)}`}</span
    >
  </li>`,fa=e=>v("get_changes",{task_id:e}).catch(t=>{if(!(t instanceof $e&&t.code==="task_invalid_state"))throw t});function Kn({task:e}){let{data:t,error:o}=P(()=>fa(e.id),[e.version]),[n,s]=b(!1);return o?i`<p class="form-error" role="alert">${o.message}</p>`:t?.files.length?i`<${q}
    title="Changes"
    count=${t.files.length}
    tool=${i`<code class="faint" title=${t.commit}>${t.commit.slice(0,8)}</code>`}
  >
    <${I} items=${t.files} each=${ma} />
    ${n||e.request?.kind==="review"?i`<${ua} patch=${t.patch} />`:i`<button class="button quiet unfold" onClick=${()=>s(!0)}>
            Show the patch
          </button>`}
    ${t.clipped&&i`<p class="faint">This is cut short. Git has all of it, in that commit.</p>`}
  <//>`:null}var $a={running:["Running","in_progress"],completed:["Completed","completed"],failed:["Failed","failed"],aborted:["Aborted","aborted"],waiting:["Left for a person","held"],lost:["Lost","abandoned"]},ha=400,ga=20,Gn=5e4,ba=/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)/g,wa=e=>e.split("\r").findLast(Boolean)??"",ka=e=>e.replace(ba,"").split(`
`).map(wa).join(`
`);function va(e,t){let[o,n]=b(void 0),[s,r]=b("");return X(()=>{let[a,l,c]=["",0,t.outcome==="running"?ga:1];async function p(){let u=await v("read_log",{task_id:e,attempt:t.number,offset:l});[a,l]=[a+u.text,u.offset],u.running||c--,n(f=>f&&!u.text&&!u.tail?f:{text:a,tail:u.tail}),r("")}async function d(){for(;c>0;)document.hidden||await p().catch(({message:u})=>r(u)),await new Promise(u=>setTimeout(u,ha))}return d(),()=>{c=0}},[]),{log:o,error:s}}function ya({text:e,tail:t}){let o=t?.omitted?`
\u2026 ${T(t.omitted)} bytes left out \u2026
`:"";return e+o+(t?.text??"")}function Sa({id:e,attempt:t}){let{log:o,error:n}=va(e,t),[s,r]=b(!1),a=ce(null),l=ce(!0);ot(()=>{l.current&&a.current?.scrollTo(0,a.current.scrollHeight)},[o]);let c=({currentTarget:f})=>{l.current=f.scrollHeight-f.scrollTop-f.clientHeight<8},p=o?ya(o):"",d=!s&&p.length>Gn,u=t.outcome==="running"?"No output yet.":"It printed nothing.";return i`${p?i`<pre
          class="run-log"
          ref=${a}
          role="log"
          aria-live="off"
          aria-label=${`Log of attempt ${t.number}`}
          tabindex="0"
          onScroll=${c}
          children=${ka(d?p.slice(-Gn):p)}
        />`:o&&i`<p class="faint">${u}</p>`}
  ${d&&i`<button class="button quiet" onClick=${()=>r(!0)}>Show from the start</button>`}
  ${n&&i`<p class="form-error" role="alert">${n}</p>`}`}function _a({id:e,attempt:t,open:o,toggle:n}){let{started_at:s,ended_at:r,reason:a}=t,[l,c]=$a[t.outcome];return i`<li class="run">
    <button class="run-title" aria-expanded=${o} title=${t.agent} onClick=${n}>
      <${j} look=${c} /><b>Attempt ${t.number}</b>
      <span class="clip">${l}${r&&` after ${re(r-s)}`}</span>
      <span class="spacer"></span><${W} time=${s} />
    </button>
    ${a&&i`<p class="run-reason">${a.split(`
`)[0]}</p>`}
    ${o&&i`<${Sa} id=${e} attempt=${t} />`}
  </li>`}function Yn({task:e,detail:t}){let o=!!t,{data:n}=P(async()=>o?v("list_attempts",{task_id:e.id}):void 0,[e.version,o]),[s,r]=b(void 0),a=n?.attempts.toReversed()??[];if(!a.length)return null;let l=s??a[0].number,c=d=>_(d.currentTarget,()=>v("stop_run",{task_id:e.id,attempt:a[0].number,force:!0})),p=x.value&&a[0].outcome==="running";return i`<${Kn} task=${e} /><${q}
      title="Attempts"
      count=${a.length}
      tool=${p&&i`<button class="button" onClick=${c}>Stop</button>`}
    >
      <ul>
        ${a.map(d=>i`<${_a}
              key=${d.number}
              id=${e.id}
              attempt=${d}
              open=${d.number===l}
              toggle=${()=>r(d.number===l?0:d.number)}
            />`)}
      </ul>
    <//>`}var Vn=200,xa=700,Jn=({safe:e,text:t})=>e?i`<div class="markdown" dangerouslySetInnerHTML=${{__html:e}}></div>`:i`<p class="plain-text">${t}</p>`;function Ta({task:e}){let t=(s,r)=>i`<button
      class="tag clip"
      title=${`Filter by this ${s}`}
      onClick=${()=>lt(s,r)}
    >
      ${r}
    </button>`,o=s=>s&&i`<${W} time=${s} />`,n=Object.entries({Owner:e.owner&&i`<${Y} name=${e.owner} />`,Priority:i`${ae[e.priority]} <span class="faint">P${e.priority}</span>`,Parent:e.parent&&i`<${N} id=${e.parent} />`,Labels:e.labels?.length&&e.labels.map(s=>t("label",s)),Phase:e.phase&&t("phase",e.phase),Created:o(e.created_at),Started:o(e.started_at),"Lease ends":e.lease_expires_at&&he(e.lease_expires_at),"Kept work":e.work?.place&&i`<span class="plain-text">${e.work.place}</span>`,Completed:o(e.completed_at)}).filter(([,s])=>s);return i`<dl class="properties">
    ${n.map(([s,r])=>i`<dt>${s}</dt>
          <dd>${r}</dd>`)}
  </dl>`}function zn({task:e,detail:t,field:o}){let[n,s]=b(!1),r=(t?.task??e)[o];if(!r)return null;let a=!n&&r.length>xa;return i`<${q} title=${Z(o)}>
    <div class=${a?"folded":""} onFocusIn=${()=>s(!0)}>
      <${Jn} safe=${t?.html[o]} text=${r} />
    </div>
    ${a&&i`<button class="button quiet unfold" onClick=${()=>s(!0)}>Show all</button>`}
  <//>`}function Ca({id:e}){let[t,o,n]=ut(`note/${e}`),s=a=>U(`Added a note to ${h(e)}`,"update_task",{task_id:e,note:a});return i`<form class="note-form" onSubmit=${a=>{a.preventDefault(),_(a.currentTarget,()=>n(s))}} onKeyDown=${He}>
    <textarea
      id="note"
      rows="2"
      aria-label="New note"
      placeholder="Leave a note for whoever works on this…"
      value=${t}
      onInput=${a=>o(a.currentTarget.value)}
    />
    ${t.trim()&&i`<button class="button primary">Add note</button>`}
  </form>`}function Ra({task:e,detail:t}){let o=(t?.task??e).notes??[],n=x.value&&!e.gone&&e.state!=="invalid";return!o.length&&!n?null:i`<${q} title="Notes" count=${o.length}>
    ${o.map((s,r)=>i`<article class="note">
          <div class="row">
            <${Y}
              name=${s.author||"unknown"}
            />${s.time?i`<${W} time=${s.time} />`:null}
          </div>
          <${Jn} safe=${t?.html.notes[r]} text=${s.text} />
        </article>`)}
    ${n&&i`<${Ca} key="form" id=${e.id} />`}
  <//>`}function Ea({task:e,detail:t}){let o=Object.entries((t?.task??e).metadata??{});return o.length?i`<${q} title="Metadata">
    <dl class="properties">
      ${o.map(([n,s])=>i`<dt class="clip" title=${n}>${n}</dt>
            <dd class="plain-text">
              ${typeof s=="string"?s:JSON.stringify(s)}
            </dd>`)}
    </dl>
  <//>`:null}function Oa({task:e}){let{data:t}=P(()=>v("get_history",{task_id:e.id,limit:Vn,partial:!0}),[e]);if(!t?.changes.length)return null;let o=n=>{let s=n.changes.find(({id:c})=>c===e.id)??n.changes[0],{actor:r,verb:a,detail:l}=Ce(n,s);return i`<li key=${n.position} class="history-row">
      <span><b>${r}</b> ${a} this${l&&`: ${l}`}</span
      ><${W} time=${n.time} />
    </li>`};return i`<${q} title="History">
    <${I} items=${t.changes.toReversed()} each=${o} />
    ${t.more&&i`<p class="faint">These are the latest ${Vn} changes.</p>`}
  <//>`}var Xn=[Wn,En,Ta,Yn,e=>i`<${zn} field="result" ...${e} />`,e=>i`<${zn} field="description" ...${e} />`,Mn,An,Ln,In,Ra,Ea,Oa];var Ma=400,Qn=["Abandon","Delete"],Aa=["Approve","Send back"],At=()=>O([]);function Zn({chosen:e}){let t=e.length>1,o=e[0]?.request?.kind==="review"?[...Qn,...Aa]:Qn,n=x.value?$t(e).filter(({action:s})=>t||!o.includes(s.label)):[];return i`<div class="side-actions row wrap">
    ${n.map(({action:s,ids:r})=>i`<button
          key=${s.label}
          class="button"
          title=${s.key&&`${s.label} (${s.key})`}
          onClick=${ve(a=>se(s,r,a))}
        >
          ${s.label}${t&&i` <span class="faint">${r.length}</span>`}
        </button>`)}
  </div>`}function es(){return i`<button
    class="button quiet square"
    aria-label="More actions"
    aria-haspopup="dialog"
    onClick=${({currentTarget:t})=>V({title:"Task actions",anchor:t,choices:()=>Ee(Ye(),{anchor:t})})}
  >
    <${E} name="more" />
  </button>`}function La({task:e}){let t=te.value?`?at=${vo.value}`:"",o=`${pe(M.store??"")}/tasks/${encodeURIComponent(e.id)}/detail${t}`,n=!e.gone&&e.state!=="invalid",{data:s,error:r}=P(async()=>n?nt(o):void 0,[Ie.value],Ma),a=c=>_(c.currentTarget,()=>ht(e.id)),l=Ne.value==="attention"&&i`<button class="button quiet square" aria-label="Back to Needs attention" onClick=${At}>
      <${E} name="left" />
    </button>`;return i`<${Se}
    label="Task"
    heading=${i`${l}<span class="id">${h(e.id)}</span><${ie} task=${e} />`}
    tools=${i`${x.value&&n&&i`<button class="button quiet square" aria-label="Edit" title="Edit (E)" onClick=${a}><${E} name="edit" /></button>`}<${es} />`}
    close=${At}
  >
    <h2 class="side-title">${e.subject}</h2>
    <${Zn} chosen=${[e]} />
    ${r&&!s&&i`<p class="form-error" role="alert">${r.message}</p>`}
    ${Xn.map(c=>i`<${c} task=${e} detail=${n?s:void 0} />`)}
  <//>`}var Ia=()=>i`<${Se}
    label="Selection"
    heading=${i`<h2>${ft(C.value)} selected</h2>`}
    tools=${i`<${es} />`}
    close=${At}
  >
    <${Zn} chosen=${Ge()} />
    <${I}
      first=${20}
      items=${C.value}
      each=${e=>i`<li key=${e}><${N} id=${e} /></li>`}
    />
  <//>`,Pa=({id:e})=>i`<${Se} label="Task" heading=${i`<span class="id">${h(e)}</span>`} close=${At}>
    <div class="blank">
      <h2>No such task</h2>
      <p>
        ${te.value?"It did not exist at this moment.":"It was deleted or archived, or the link is wrong."}
      </p>
    </div>
  <//>`;function Da(){let[e,...t]=C.value;if(t.length)return i`<${Ia} />`;let o=ge(e);return o?i`<${La} key=${e} task=${o} />`:i`<${Pa} id=${e} />`}var Na=2e3,uo=4,Fa=["in_progress","ready","question","review","blocked","held","stuck","failed","invalid"],ts={claude:"Claude Code",learn:"learn layout",tutorial:"tutorial layout"},ja=[["Look around first","Watch simulated agents work through a sample plan.","taskweb demo"],["Start a plan","Run this in your project, then serve it from there.",`taskweb init
taskweb add "Write the first task"
taskweb serve`],["Open a folder that you have","Name the project or its task folder.","taskweb serve path/to/project"]];function qa({names:e,busy:t}){let o=t?"An unnamed agent is working":"Nobody is working";if(!e.length)return i`<span class="faint">${o}</span>`;let n=e.length-uo;return i`<span class="avatars"
      >${e.slice(0,uo).map(s=>i`<${qo} name=${s} />`)}</span
    >
    <span class="clip"
      >${e.slice(0,uo).join(", ")}${n>0&&` and ${n} more`}</span
    >`}var Ba=({store:{name:e,title:t,unreadable:o}})=>i`<li>
    <a class="store" href=${pe(e)}>
      <div class="row">
        <h3 class="clip">${t}</h3>
        <span class="spacer"></span>
        <${j} look="invalid" /><span>Cannot be read</span>
      </div>
      <p class="faint">${o}</p>
    </a>
  </li>`;function Wa({store:e}){if(e.unreadable)return i`<${Ba} store=${e} />`;let{name:t,title:o,layout:n,counts:s,working:r,updated_at:a,problems:l}=e;return i`<li>
    <a class="store" href=${pe(t)}>
      <div class="row">
        <h3 class="clip">${o}</h3>
        ${ts[n]&&i`<span class="tag">${ts[n]}</span>`}
        <span class="spacer"></span>
        <span class="faint">${R(s.total??0,"task")}</span>
      </div>
      <${Bo} counts=${s} />
      <div class="store-counts">
        ${Fa.filter(c=>jt(s,c)).map(c=>i`<span class="row"
              ><${j} look=${c} /><b>${T(jt(s,c))}</b
              >${A[c].word.toLowerCase()}</span
            >`)}
        ${l>0&&i`<span class="row"><${j} look="invalid" /><b>${R(l,"problem")}</b></span>`}
      </div>
      <div class="row">
        <${qa} names=${r} busy=${!!s.in_progress} /><span
          class="spacer"
        ></span>
        ${a?i`<${W} time=${a} />`:null}
      </div>
    </a>
  </li>`}var Ua=()=>i`<h2>No task stores yet</h2>
    <p class="lead">
      Taskweb draws the folder of tasks that your agents share. Claude Code's task lists appear here
      by themselves, as soon as there is one.
    </p>
    <ul class="stores">
      ${ja.map(([e,t,o])=>i`<li class="store">
            <h3>${e}</h3>
            <p class="faint">${t}</p>
            <pre><code>${o}</code></pre>
          </li>`)}
    </ul>`;function Ha(){ke(Na,rt);let e=st.value;return i`<main class="home">
    <div>
      ${e.length?i`<h2>Stores</h2>
              <p class="lead">The most recently changed come first.</p>
              <ul class="stores">
                ${e.map(t=>i`<${Wa} key=${t.name} store=${t} />`)}
              </ul>`:i`<${Ua} />`}
    </div>
  </main>`}function Ka({happening:{position:e,time:t,actor:o,verb:n,detail:s,first:r,count:a},undone:l}){let c=({currentTarget:p})=>_(p,()=>Kt(d=>U(`Undid a change to ${h(r.id)}`,"undo",{position:e,force:d})));return i`<li class="happening" data-position=${e}>
    <${Y} name=${o} /><span class="verb">${n}</span>
    <${N} id=${r.id} subject=${r.subject} />
    <span class="faint clip detail"
      >${[a>1&&`and ${R(a-1,"more task")}`,s].filter(Boolean).join(" \xB7 ")}</span
    >
    ${l&&i`<span class="tag">undone</span>`}
    ${x.value&&!l&&i`<button class="button quiet square reveal" aria-label="Undo this change" title="Undo this change" onClick=${c}><${E} name="undo" /></button>`}
    <a
      class="button quiet square reveal"
      aria-label="Replay from here"
      title="Replay from here"
      ...${ue({view:null,at:String(e)})}
      ><${E} name="history"
    /></a>
    <${W} time=${t} />
  </li>`}function os({history:{happenings:e,more:t,loading:o,error:n,loadEarlier:s},passes:r}){let a=new Set,l=e.toReversed();for(let{position:d,undoes:u}of l)a.has(d)||u.forEach(f=>a.add(f));let c=l.filter(({first:d,steps:u})=>[d,...u].some(({id:f})=>r(f))),p=d=>i`<${Ka} key=${d.position} happening=${d} undone=${a.has(d.position)} />`;return i`<section aria-label="Activity">
    <div class="row heading">
      <h2>Activity</h2>
      <span class="spacer"></span>
      ${t&&i`<button class="button quiet" onClick=${s}>Load earlier history</button>`}
      <button class="button" onClick=${bt}><${E} name="history" />Replay</button>
    </div>
    ${c.length?i`<div class="activity"><${I} first=${60} items=${c} each=${p} /></div>`:i`<p class="nothing">
            ${n||(o?"Loading\u2026":"No changes yet. From now on each one is listed here, whichever program makes it.")}
          </p>`}
  </section>`}var Lt="No owner";function Ga(e,t){let o=[],n=new Map;for(let{time:s,steps:r}of e)for(let{id:a,subject:l,status:c,owner:p,created:d}of r){let u=n.get(a);if(u&&!c&&u.owner===Lt&&(u.owner=p??Lt),!c&&(!u||u.owner===p))continue;u&&Object.assign(u,{end:s,outcome:c??"pending"}),n.delete(a);let f={id:a,subject:l,owner:p||t.get(a)?.owner||Lt,start:s};!c||c==="in_progress"?(n.set(a,{...f,end:1/0,outcome:"in_progress"}),o.push(n.get(a))):!u&&!d&&["completed","failed","aborted"].includes(c)&&o.push({...f,start:Math.min(s,t.get(a)?.started_at??s),end:s,outcome:c})}return o}function Ya({id:e,subject:t,owner:o,status:n,started_at:s,completed_at:r,updated_at:a}){let l=n==="in_progress",c=l?1/0:r??a,p=s??(l?a:o&&n==="completed"?c:0);return p&&c?[{id:e,subject:t,owner:o??Lt,start:p,end:c,outcome:n}]:[]}function ns(e,t){let o=Ga(e,t),n=new Set(o.map(({id:r})=>r));return[...[...t.values()].flatMap(r=>n.has(r.id)?[]:Ya(r)),...o].sort((r,a)=>r.start-a.start)}function ss(e,t){let o=new Map;for(let s of e){let r=o.get(s.owner)??[],a=r.find(l=>l[l.length-1].end<=s.start);a||r.length===8?(a??r[7]).push(s):r.push([s]),o.set(s.owner,r)}let n=new Set(e.filter(({end:s})=>s>t-36e5).map(({owner:s})=>s));return[...o].sort(([s],[r])=>+n.has(r)-+n.has(s)||s.localeCompare(r,[],{numeric:!0}))}var fo={"15m":9e5,"1h":36e5,"1d":864e5,"7d":6048e5},mo=1500,rs=1e4,as=110,ls=it("range"),Le=(e,{start:t,end:o})=>100*(Math.min(Math.max(e,t),o)-t)/(o-t);function cs(e){let t=ls.value??"";if(Object.hasOwn(fo,t))return{start:e-fo[t],end:e};let[o,n]=t.split("-").map(Number);return 0<o&&o<n&&n<2*e?{start:o,end:n}:void 0}function Va({start:e,end:t}){let[o,n]=b(null),s=({clientX:p,currentTarget:d})=>{let{left:u,width:f}=d.getBoundingClientRect();return Math.round(e+(t-e)*Math.min(1,Math.max(0,(p-u)/f)))},[r,a]=o?.toSorted((p,d)=>p-d)??[],l={onPointerDown(p){p.currentTarget.setPointerCapture(p.pointerId),n([s(p),s(p)])},onPointerMove:p=>{o&&n([o[0],s(p)])},onLostPointerCapture(){a-r>Math.max(1e3,(t-e)/200)&&F({range:`${r}-${a}`}),n(null)}},c=o&&{left:`${Le(r,{start:e,end:t})}%`,right:`${100-Le(a,{start:e,end:t})}%`};return{handlers:l,place:c}}function za(e,t){let o=cs(t);if(o)return o;let n=Math.min(t,Math.max(...e.map(r=>r.end))),s=Math.max(n-e[0].start,rs)/100;return{start:Math.min(e[0].start,n-rs)-s,end:n+s}}function Ja({span:{id:e,subject:t,start:o,end:n,outcome:s},period:r,now:a,width:l}){let[c,p]=[Le(o,r),Le(Math.min(n,a),r)],d=s in A?s:"abandoned",u=s in A?A[d].word:s==="pending"?"Released":"Removed",f=`${h(e)} ${t}
${u}, ${re(Math.max(0,Math.min(n,a)-o))}, from ${he(o)}`,m=(p-c)*l/100;return i`<a
    class="bar"
    data-id=${e}
    data-look=${d}
    aria-current=${C.value.includes(e)}
    aria-label=${f}
    title=${f}
    tabindex=${n>a?0:-1}
    style=${{left:`${c}%`,width:`${p-c}%`}}
    ...${ue({},[e])}
  >
    ${m>28&&i`<${j} look=${d} />`}${m>60&&i`<span class="clip">${t}</span>`}
  </a>`}function Xa({spans:e,now:t}){let{ref:o,width:n}=ye(),s=za(e,t),r=Va(s),{step:a,times:l}=Oe(s.start,s.end,n/as),c=l.filter(u=>(100-Le(u,s))*n/100>as/2),p=u=>({left:`${Le(u,s)}%`}),d=u=>i`<${Ja}
      key=${`${u.id} ${u.start}`}
      span=${u}
      period=${s}
      now=${t}
      width=${n}
    />`;return i`<div class="lanes" tabindex="0" role="group" aria-label="Lanes" data-keyboard>
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div class="track" title="Drag to zoom in" ref=${o} ...${r.handlers}>
        ${r.place&&i`<div class="brush" style=${r.place}></div>`}
        ${c.map(u=>i`<span style=${p(u)}>${Je(u,a)}</span>`)}
      </div>
    </div>
    ${ss(e,t).map(([u,f])=>i`<div class="lane" key=${u} role="group" aria-label=${u}>
          <${Y} name=${u} />
          <div class="track">
            ${c.map(m=>i`<i style=${p(m)}></i>`)}${f.map(m=>i`<div class="bars">${m.map(d)}</div>`)}
          </div>
        </div>`)}
  </div>`}var Qa=()=>i`<div class="segments" role="group" aria-label="Period">
    ${[...Object.keys(fo),null].map(e=>i`<button
          class="button quiet"
          aria-pressed=${ls.value===e}
          onClick=${()=>F({range:e})}
        >
          ${e??"All"}
        </button>`)}
  </div>`;function is(e){let t=D().get(e);return!B.value||!!(t&&B.value(t))}function Za(){let e=St(),[,t]=b(0);ke(1e3,()=>t(a=>a+1));let o=Date.now(),n=fe(()=>ns(e.happenings,D()),[e.happenings,te.value]),s=cs(o)??{start:0,end:1/0},r=n.filter(({id:a,start:l,end:c})=>c>=s.start&&l<=s.end&&is(a));return i`<div class="view timeline">
    <section aria-label="Who held what">
      <div class="row heading">
        <h2>Who held what</h2>
        ${r.length>mo&&i`<span class="faint">The latest ${T(mo)} of ${T(r.length)}</span>`}
        <span class="spacer"></span><${Qa} />
      </div>
      ${r.length?i`<${Xa} spans=${r.slice(-mo)} now=${o} />`:i`<p class="nothing">
              ${e.loading?"Loading\u2026":"No claims to show. Each agent gets a lane when it claims a task."}
            </p>`}
    </section>
    <${os} history=${e} passes=${is} />
  </div>`}bn();dn();document.documentElement.dataset.ready="";export{ca as Attention,Hr as Board,Ha as Home,Pr as Insights,Da as Panel,Vs as Replay,Zr as Table,Za as Timeline,ne as rewire,sr as runCommand,lr as saveGraph};
