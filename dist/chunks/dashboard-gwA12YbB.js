"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});let e=require("node:fs/promises"),t=require("node:path"),n=require("node:timers/promises");const r=require("./inputs-B0kjBfwP.js"),i=require("./scope-DYWLB63e.js");let a=require("node:crypto");const o=require("./listed-run-BRxmhepr.js"),s=require("./host-BrZVd7W8.js"),c=require("./runs-D_ljjthp.js"),l=require("./time-CiIoRu3j.js");let u=require("node:events"),d=require("node:http");var f=class{source;constructor(e){this.source=e}};function p(e){return e instanceof f?e.source:Array.isArray(e)?e.map(p).join(``):e===!1||e===void 0?``:String(e).replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,``).replace(/[&<>"']/g,e=>`&#${e.charCodeAt(0)};`)}const m=(e,...t)=>new f(e.map((e,n)=>e.replace(/\n\s*/g,` `)+p(t[n])).join(``)),h=(e,t)=>/^https?:\/\//i.test(e??``)&&m`<a href="${e}" target="_blank" rel="noreferrer">${t}</a>`,g=e=>m`${e.split(/`([^`]+)`/).map((e,t)=>t%2?m`<code>${e}</code>`:e)}`,_=e=>`${(100*e).toFixed(2)}%`,v=(e,t,n,r=``)=>m`<section class="card ${e}"><header><h2>${t}</h2><span>${r}</span></header>${n}</section>`,y=({memories:e,children:t})=>[.../* @__PURE__ */ new Set([...e,...t.flatMap(y)])],b=({item:e,title:t,status:n,reason:r,decisions:i,at:a},o)=>m`<li><span class="tag ${n}">${n}</span><div><b>${t}</b> <small>${e} · ${l.t(a,o)}</small>
    ${[...n===`done`?[]:[r],...i].map(e=>m`<p>${g(e)}</p>`)}</div></li>`;function x({memories:e,children:t},n){let i=t.map(e=>{let t=e.children.length>0;return m`<details ${t&&`open`}><summary><code>${e.path.split(`/`).at(-1)}${t&&`/`}</code>
      <small>${r.l(y(e).length,`run`)}</small></summary>${x(e,n)}</details>`});return m`${e.length>0&&m`<ul class="rows">${e.map(e=>b(e,n))}</ul>`}${i}`}var S=`// Runs in the browser. The server has already rendered everything, and escaped all text.
const board = document.getElementById('board');
let firstSeen;

/** Shows the run that the address names. Without one it keeps to the first, even when the order changes. */
function select(root) {
  const views = [...root.querySelectorAll('article')];
  const named = (id) => views.find((view) => view.id === id);
  firstSeen = (named(firstSeen) ?? views[0]).id;
  const chosen = named(location.hash.slice(1)) ?? named(firstSeen);
  for (const view of views) view.hidden = view !== chosen;
  for (const link of root.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.hash === \`#\${chosen.id}\` ? 'page' : 'false');
  }
}

/** Changes only what differs, so that focus, selection and scrolling survive an update. */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.nodeType !== Node.ELEMENT_NODE) return old.replaceWith(fresh);
  if (old.nodeName === 'DETAILS') fresh.open = old.open;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [index, child] of freshes.entries()) olds[index] ? update(olds[index], child) : old.append(child);
  for (const child of olds.slice(freshes.length)) child.remove();
}

async function poll() {
  try {
    if (document.hidden) return;
    const response = await fetch('/board');
    if (!response.ok) throw new Error(response.statusText);
    const fresh = board.cloneNode();
    fresh.innerHTML = await response.text();
    select(fresh);
    update(board, fresh);
    document.body.classList.remove('offline');
  } catch {
    document.body.classList.add('offline');
  } finally {
    setTimeout(poll, 1000);
  }
}

addEventListener('hashchange', () => {
  select(board);
  scrollTo(0, 0);
});
select(board);
if (board.querySelector('.live')) setTimeout(poll, 1000);
`,C=`:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0e1116);
  --card: light-dark(#fff, #171b22);
  --line: light-dark(#dfe3e8, #2b323c);
  --edge: light-dark(#b4bcc7, #46505e);
  --text: light-dark(#1b2028, #e4e8ee);
  --soft: light-dark(#59636f, #99a4b2);
  --blue: light-dark(#0b5fd0, #62a5ff);
  --green: light-dark(#17733a, #4cc274);
  --red: light-dark(#c0252f, #ff7d76);
  --amber: light-dark(#8f5b00, #e3ae3d);
  --tone: var(--soft);
}
.running,
.chosen {
  --tone: var(--blue);
}
.done,
.passed,
.merged,
.delegated {
  --tone: var(--green);
}
.failed,
.blocked,
.blocker {
  --tone: var(--red);
}
.stale,
.paused,
.exhausted,
.interrupted,
.major,
.unverified,
.preexisting,
.repair {
  --tone: var(--amber);
}
* {
  box-sizing: border-box;
  margin: 0;
  padding: 0;
}
body {
  background: var(--page);
  color: var(--text);
  font:
    14px / 1.45 system-ui,
    sans-serif;
  font-variant-numeric: tabular-nums;
}
ol,
ul {
  list-style: none;
}
a {
  color: var(--blue);
  text-decoration: none;
}
b,
h1,
h2 {
  font-weight: 600;
}
small,
.empty {
  color: var(--soft);
  font-size: 12px;
  font-weight: 400;
}
code {
  font:
    0.92em ui-monospace,
    monospace;
  overflow-wrap: anywhere;
}
#board {
  display: grid;
  grid-template-columns: 280px minmax(0, 1fr);
}
main {
  width: 100%;
  max-width: 1280px;
  margin: 0 auto;
  padding: 22px 28px 40px;
}
article {
  scroll-margin-top: 100vh;
}
article > *,
main > div > * {
  margin-bottom: 14px;
}
.scroll {
  overflow-x: auto;
}
.mark {
  display: grid;
  place-items: center;
  width: 16px;
  height: 16px;
  margin-top: 1px;
  border: 1.5px solid var(--tone);
  border-radius: 50%;
  color: var(--card);
  font:
    700 10px / 1 system-ui,
    sans-serif;
}
:is(.done, .merged, .delegated) > .mark::before {
  content: "\u2713";
}
:is(.failed, .blocked) > .mark::before {
  content: "\u2715";
}
:is(.stale, .paused, .exhausted, .interrupted) > .mark::before {
  content: "!";
}
:not(.pending, .running) > .mark {
  background: var(--tone);
}
.running > .mark {
  border-width: 2px;
  border-right-color: transparent;
  animation: spin 1s linear infinite;
}
/* What a dead job was doing is not going on. */
[data-activity="stale"] :is(.node, li i, path).running {
  --blue: var(--soft);
  --tone: var(--soft);
  > .mark {
    animation: none;
  }
}
@keyframes spin {
  to {
    rotate: 1turn;
  }
}
.tag {
  flex: none;
  padding: 1px 9px;
  border-radius: 99px;
  background: color-mix(in srgb, var(--tone) 11%, transparent);
  color: var(--tone);
  font-size: 12px;
  font-weight: 600;
}
nav {
  position: sticky;
  top: 0;
  height: 100vh;
  padding: 20px 12px;
  overflow-y: auto;
  border-right: 1px solid var(--line);
  background: var(--card);
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
    padding: 0 10px;
    overflow-wrap: anywhere;
  }
  h2 {
    display: flex;
    justify-content: space-between;
    margin: 20px 10px 6px;
    color: var(--soft);
    font-size: 11px;
    letter-spacing: 0.05em;
    text-transform: uppercase;
  }
}
.logo {
  padding: 1px 8px;
  border-radius: 7px;
  background: var(--text);
  color: var(--card);
  font-size: 16px;
}
.live {
  margin-left: auto;
  color: var(--green);
}
.live::before {
  content: "\u25CF ";
}
.offline .live {
  color: var(--red);
}
.offline .live :first-child,
body:not(.offline) .live :last-child {
  display: none;
}
.entry,
.node {
  display: grid;
  grid-template-columns: 16px minmax(0, 1fr);
  gap: 1px 8px;
  border-radius: 8px;
  color: var(--text);
  b {
    display: -webkit-box;
    overflow: hidden;
    font-size: 13px;
    font-weight: 500;
    line-height: 1.3;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  small {
    grid-column: 2;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
}
.entry {
  padding: 8px 10px;
}
.entry:hover,
.entry[aria-current="page"] {
  background: color-mix(in srgb, var(--soft) 12%, transparent);
}
.bar {
  grid-column: 2;
  height: 3px;
  margin-top: 4px;
  border-radius: 2px;
  background: var(--line);
}
.bar i {
  display: block;
  height: 100%;
  border-radius: inherit;
  background: var(--tone);
}
@media (prefers-reduced-motion: reduce) {
  .running > .mark {
    animation: none;
  }
}
@media (max-width: 860px) {
  #board {
    display: block;
  }
  nav {
    position: static;
    height: auto;
    max-height: 40vh;
    border-bottom: 1px solid var(--line);
  }
  main {
    padding: 16px;
  }
}
`,w=`.title {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px 12px;
  overflow-wrap: anywhere;
  h1 {
    font-size: 22px;
  }
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 16px;
    width: 100%;
    color: var(--soft);
    font-size: 13px;
  }
}
.notice {
  padding: 10px 14px;
  border-left: 3px solid var(--tone);
  border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 10%, var(--card));
  overflow-wrap: anywhere;
}
.card,
.figures {
  min-width: 0;
  padding: 14px 18px;
  border: 1px solid var(--line);
  border-radius: 10px;
  background: var(--card);
}
.card > header {
  display: flex;
  justify-content: space-between;
  gap: 12px;
  margin-bottom: 10px;
  h2 {
    font-size: 14px;
  }
  span {
    color: var(--soft);
    font-size: 12px;
  }
}
.figures {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
  gap: 10px;
  dt {
    color: var(--soft);
    font-size: 12px;
  }
  dd {
    font-size: 18px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
}
.pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr));
  gap: 14px;
}
.canvas {
  position: relative;
  min-width: 720px;
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  path {
    fill: none;
    stroke: var(--edge);
    stroke-width: 1.25;
    vector-effect: non-scaling-stroke;
  }
  path.running {
    stroke: var(--blue);
    stroke-width: 2;
  }
  path.pending {
    stroke-dasharray: 3 3;
  }
}
.wave {
  position: absolute;
  color: var(--soft);
  font-size: 11px;
  white-space: nowrap;
}
.node {
  position: absolute;
  align-content: center;
  padding: 0 9px;
  border: 1px solid color-mix(in srgb, var(--tone) 45%, var(--card));
  background: color-mix(in srgb, var(--tone) 6%, var(--card));
  b {
    font-size: 12.5px;
  }
  small {
    font-size: 11px;
  }
  &.pending {
    border-style: dashed;
    background: var(--card);
    color: var(--soft);
  }
  &.running {
    border-color: var(--blue);
    box-shadow: inset 0 0 0 1px var(--blue);
  }
}
.rows li {
  display: flex;
  align-items: baseline;
  gap: 10px;
  padding: 7px 0;
  border-top: 1px solid var(--line);
  font-size: 13px;
  overflow-wrap: anywhere;
}
.rows .tag {
  min-width: 72px;
  text-align: center;
}
.rows b code {
  font-weight: 400;
}
.timeline {
  li {
    display: grid;
    grid-template-columns: minmax(90px, 26%) 1fr 56px 50px;
    align-items: center;
    gap: 10px;
    height: 22px;
    font-size: 12px;
  }
  li > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  li > small {
    text-align: right;
    white-space: nowrap;
  }
  li > div {
    position: relative;
    height: 100%;
    border-right: 1px solid var(--line);
    background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 / 25% 100%;
  }
  .axis > div {
    border: 0;
    background: none;
  }
  .axis small {
    position: absolute;
    translate: -50%;
    white-space: nowrap;
  }
  li i {
    position: absolute;
    top: 6px;
    min-width: 3px;
    height: 10px;
    border-radius: 3px;
    background: var(--tone);
    box-shadow: 0 0 0 1px var(--card);
  }
  header i {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin: 0 5px 0 12px;
    border-radius: 2px;
    background: var(--tone);
  }
}
table {
  width: 100%;
  border-collapse: collapse;
  font-size: 13px;
  white-space: nowrap;
}
th,
td {
  padding: 6px 0 6px 14px;
  font-weight: 400;
  text-align: right;
}
th:first-child {
  padding-left: 0;
  text-align: left;
}
thead {
  color: var(--soft);
  font-size: 12px;
}
tbody tr {
  border-top: 1px solid var(--line);
}
summary {
  padding: 3px 0;
  cursor: pointer;
}
details > :not(summary) {
  margin-left: 5px;
  padding-left: 16px;
  border-left: 1px solid var(--line);
}
`;const T=({x:e,y:t,width:n})=>`left:${_(e/1e3)};top:${t}px;width:${_(n/1e3)}`;function E({tasks:e,graph:t},n){let i=Object.entries(e).sort(([,e],[,t])=>e.startedAt.localeCompare(t.startedAt));if(i.length===0)return!1;let a=l.n(Object.values(e),n),o=e=>a.reduce((t,[n,r])=>t+Math.max(0,Math.min(e,r)-n),0),c=Math.max(1,o(1/0)),u=/* @__PURE__ */ new Map;for(let e of i){let[n]=e,r=t.find(e=>s.U(e,n)),i=r?s.W(r):n.replace(/^round-\d+\//,``);u.set(i,[...u.get(i)??[],e])}let d=([e,t])=>{let[i,a]=l.a(t,n),s=t.status===`done`&&/\/(fix|heal)-\d/.test(e)?`repair`:t.status,u=`left:${_(o(i)/c)};width:${_((a-i)/c)}`;return m`<i class="${s}" style="${u}" title="${e}: ${l.i(a-i)}, ${r.a(t.costUsd)}"></i>`},f=[...u].map(([e,t])=>{let i=t.map(([,e])=>e),a=s.V(i);return m`<li><span title="${e}">${e}</span><div>${t.map(d)}</div>
      <small>${l.i(l.r(i,n))}</small><small>${a>0&&r.a(a)}</small></li>`}),p=[0,.25,.5,.75,1].map(e=>m`<small style="left:${_(e)}">${l.i(e*c)}</small>`),h=[`done`,`repair`,`running`,`stopped`].map(e=>m`<i class="${e}"></i>${e}`);return v(`timeline`,`Timeline`,m`<ol><li class="axis"><span></span><div>${p}</div></li>${f}</ol>`,h)}const D=new Intl.NumberFormat(`en`,{notation:`compact`,maximumFractionDigits:1}).format;function O({state:e,activity:t,place:n}){if(t===`stale`){let t=`Go on with \`dx runs resume ${e.item.id}\`, or release it with \`dx runs clean ${e.item.id}\`.`;return m`<p class="notice stale"><b>The job that worked on this run is gone.</b> ${g(t)}</p>`}return t===`active`?!!e.waitingFor&&m`<p class="notice paused"><b>It waits for an answer at its terminal.</b></p>`:n===`merged`||e.status===`done`?!1:m`<p class="notice ${e.status}"><b>${g(e.reason)}</b> ${g(e.next)}</p>`}const k=(e,t)=>e.length>0?m`<ul class="rows">${e}</ul>`:m`<p class="empty">${t}</p>`,A=(e,t,n)=>m`<li><span class="tag ${e}">${e}</span><div><b>${t}</b><p>${g(n)}</p></div></li>`,j=({findings:e})=>v(`findings`,`Findings`,k(e.map(({path:e,line:t,severity:n,problem:r,checker:i})=>A(n,m`<code>${e}:${t}</code> <small>${i??`reviewer`}</small>`,r)),`None.`)),M=({evidence:e})=>v(`checks`,`Checks`,k(e.map(({name:e,verdict:t,command:n,summary:r})=>A(t,m`${e} ${n&&m`<code>${n}</code>`}`,r)),`None has run yet.`));function N({usage:e,costUsd:t,estimatedUsd:n,proposal:i}){let a=Object.entries(e).map(([e,{requests:t,input:n,cacheWrite:i,cacheRead:a,output:o,costUsd:s}])=>m`<tr><th scope="row">${e}</th>${[t,n+i,a,o].map(e=>m`<td>${D(e)}</td>`)}<td>${r.a(s)}</td></tr>`),o=n>0&&m`<tr><th scope="row" colspan="5">Estimate for a job that died</th><td>${r.a(n)}</td></tr>`,s=m`<div class="scroll"><table><thead><tr>${[`Model`,`Requests`,`Tokens in`,`From cache`,`Tokens out`,`Cost`].map(e=>m`<th>${e}</th>`)}</tr></thead>
    <tbody>${a}${o}</tbody></table></div>`,c=i&&` (forecast: ${r.a(i.likelyUsd)}, at worst ${r.a(i.worstUsd)})`,l=a.length>0||o?s:m`<p class="empty">Nothing has been spent.</p>`;return v(`cost`,`Cost`,l,[r.a(t),c])}function P({proposal:e}){let t=(e?.checkers??[]).map(({name:e,isChosen:t,reason:n})=>A(t?`chosen`:`skipped`,e,n));return t.length>0&&v(`panel`,`Checkers`,k(t,``))}function F({notes:e,decisions:t}){let n=[...t.map(r.V),...e].map(e=>m`<li><p>${g(e)}</p></li>`);return n.length>0&&v(`notes`,`Notes`,k(n,``),r.l(n.length,`note`))}var I;const L={active:`Active`,stale:`Stale`,waiting:`Waiting for you`,finished:`Finished`},R=[`default-src 'none'`,`script-src 'sha256-${(0,a.createHash)(`sha256`).update(S).digest(`base64`)}'`,`style-src 'unsafe-inline'`,`connect-src 'self'`,`img-src data:`,`base-uri 'none'`,`form-action 'none'`].join(`; `),z=({state:e})=>encodeURIComponent(o.n(e)).replaceAll(`%2F`,`/`);function B({repository:e,runs:t,warnings:n,memory:i,now:a,isLive:u}){let d=t.filter(({activity:e})=>e===`finished`).slice(50),f=t.filter(e=>!d.includes(e)),p=o.t.map(e=>{let t=f.filter(t=>t.activity===e);return t.length>0&&m`<h2>${L[e]} <span>${t.length}</span></h2>${t.map(e=>function(e,t){let{item:n,graph:i,costUsd:a}=e.state,o=c.n(e),u=m`<span class="bar"><i style="width:${_(s.H(i)/i.length)}"></i></span>`;return m`<a href="#${z(e)}" class="entry ${o}"><i class="mark" role="img" aria-label="${o}"></i>
    <b>${n.title}</b><small>${n.id} · ${r.a(a)} · ${l.t(e.updatedAt,t)}</small>
    ${e.activity!==`finished`&&i.length>0&&u}</a>`}(e,a))}`}),b=`${new Date(a).toISOString().slice(0,16).replace(`T`,` `)} UTC`,S=m`<article id="none"><h1>No runs yet</h1><p>Start one with <code>dx agent-all &lt;item&gt;</code>.</p></article>`;return m`<nav aria-label="Runs"><header><b class="logo">dx</b><span>${e}</span>
    ${u?m`<small class="live"><span>live</span><span>offline</span></small>`:m`<small>as of ${b}</small>`}
    </header>${p}
    ${d.length>0&&m`<p class="empty"><code>dx runs</code> lists ${r.l(d.length,`older run`)}.</p>`}
    <h2>Repository</h2><a href="#memory" class="entry"><i aria-hidden="true">☰</i><b>Memory</b></a></nav>
    <main><div>${n.map(e=>m`<p class="notice stale">${g(e)}</p>`)}</div>
    ${f.length>0?f.map(e=>m`<article id="${z(e)}" data-activity="${e.activity}">${function(e,t){let{state:n}=e,i=e.activity===`active`?t:Date.parse(e.updatedAt),a=c.n(e);return m`<header class="title"><h1>${n.item.title}</h1><span class="tag ${a}">${a}</span>
    <p>${h(n.item.url,n.item.reference)||m`<span>${n.item.reference}</span>`}
    <span>${n.coordinator}</span><code>${o.n(n)}</code>
    ${h(n.pullRequest,`Pull request`)}${h(n.claim?.url,`Job`)}</p></header>
    ${O(e)}${function(e,t){let{graph:n,tasks:i,costUsd:a,findings:o,phase:c,rigor:u}=e,d=[[`Phase`,c],[`Tasks done`,n.length>0?`${s.H(n)} of ${n.length}`:`\u2013`],[`Cost`,r.a(a)],[`Working time`,l.i(l.r(Object.values(i),t))],[`Findings`,o.length],[`Rigor`,u??`\u2013`]];return m`<dl class="figures">${d.map(([e,t])=>m`<div><dt>${e}</dt><dd>${t}</dd></div>`)}</dl>`}(n,i)}${function(e,t){if(e.graph.length===0)return v(`graph`,`Graph`,m`<p class="empty">There is no plan yet.</p>`);let{waves:n,edges:i}=s.G(e.graph),{boxes:a,captions:o,height:c,path:u}=(n.length<=5&&n.every(e=>e.length<=6)?function(e){let[t,n,r]=[26,80,48],i=Math.min(280,(1e3-r*(e.length-1))/e.length),a=Math.max(...e.map(e=>e.length)),o=(1e3-e.length*(i+r)+r)/2,s=e.map((e,t)=>({x:o+t*(i+r),y:0,width:i})),c=e.flatMap((e,s)=>e.map((c,l)=>[c,{x:o+s*(i+r),y:t+(l+(a-e.length)/2)*n,width:i}]));return{boxes:new Map(c),captions:s,height:t+a*n-12,path:(e,t)=>{let[n,a]=[e.y+34,t.y+34];return`M${e.x+i} ${n}H${t.x-r}C${t.x-r/2} ${n} ${t.x-r/2} ${a} ${t.x} ${a}`}}}:function(e){let[t,n,r]=[64,12,30],i=Math.min(5,Math.max(3,...e.map(e=>e.length))),a=(1e3-t+n)/i-n,o=/* @__PURE__ */ new Map,s=0;return{boxes:o,captions:e.map(e=>{let c={x:0,y:s+34-9,width:t},l=Math.ceil(e.length/Math.ceil(e.length/i));for(let r=0;r<e.length;r+=l,s+=76){let c=e.slice(r,r+l);for(let[e,r]of c.entries())o.set(r,{x:t+(e+(i-c.length)/2)*(a+n),y:s,width:a})}return s+=r-8,c}),height:s-r,path:(e,t)=>{let[n,i]=[e.x+a/2,t.x+a/2],o=Math.max(e.y+68,t.y-r),s=(o+t.y)/2;return`M${n} ${e.y+68}V${o}C${n} ${s} ${i} ${s} ${i} ${t.y}`}}})(n),d=e=>a.get(e),f=m`<div class="scroll"><div class="canvas" style="height:${c}px">
    <svg viewBox="0 0 ${1e3} ${c}" preserveAspectRatio="none" aria-hidden="true">
    ${i.map(([e,t])=>m`<path class="${t.status}" d="${u(d(e),d(t))}"/>`)}</svg>
    ${o.map((e,t)=>m`<span class="wave" style="${T(e)}">Wave ${t+1}</span>`)}
    <ol>${n.flat().map(n=>function(e,t,n,i){let a=s.K(e,t),[o,c]=[l.r(a,i),t.costUsd??s.V(a)],u=t.kind===`checker`?`checker`:(t.agent!==`engineer`||c===0)&&t.agent,d=[o>0&&l.i(o),c>0&&r.a(c),u].filter(Boolean),f=[s.W(t),`${t.agent}, ${t.status}`,t.reason,t.needs.length>0&&`Needs: ${t.needs.join(`, `)}`,t.writes.length>0&&`Writes: ${t.writes.join(`, `)}`];return m`<li class="node ${t.status}" style="${T(n)};height:${68}px"
    title="${f.filter(Boolean).join(`
`)}"><i class="mark" role="img" aria-label="${t.status}"></i>
    <b>${s.W(t)}</b><small>${d.join(` \u00B7 `)}</small></li>`}(e,n,d(n),t))}</ol></div></div>`;return v(`graph`,`Graph`,f,`${r.l(e.graph.length,`task`)} in ${r.l(n.length,`wave`)}`)}(n,i)}
    <div class="pair">${j(n)}${M(n)}</div>
    ${E(n,i)}${N(n)}${P(n)}${F(n)}`}(e,a)}</article>`):S}
    <article id="memory">${function(e,t){let n=y(e).length,i=n>0?x(e,t):m`<p class="empty">No run has recorded anything yet.</p>`;return m`<header class="title"><h1>Memory</h1><p>What earlier runs did and decided, by path.</p></header>
    ${v(`memory`,`Tree`,i,n>0&&`the last ${r.l(n,`run`)}`)}`}(i,a)}</article></main>`.source}const V=e=>m(I||=function(e,t){return t||=e.slice(0),Object.freeze(Object.defineProperties(e,{raw:{value:Object.freeze(t)}}))}([`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="`,`"><link rel="icon" href="data:,">
    <title>dx \u00B7 `,`</title><style>`,`</style></head>
    <body><div id="board">`,`</div><script>`,`<\/script></body></html>`]),R,e.repository,new f(C+w),new f(B(e)),new f(S)).source,H=`127.0.0.1`,U={"cache-control":`no-store`,"content-security-policy":`frame-ancestors 'none'`,"cross-origin-resource-policy":`same-origin`,"x-content-type-options":`nosniff`},W=/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;async function G({headers:e,method:t,url:n},r){if(!W.test(e.host??``))return[403,`The dashboard answers only as ${H} or localhost.`];if(t!==`GET`&&t!==`HEAD`)return[405,`The dashboard only shows runs.`];let i=n?.split(`?`)[0];return i!==`/`&&i!==`/board`?[404,`There is no such page.`]:[200,(i===`/`?V:B)(await r())]}async function K(e,t){let n=(0,d.createServer)(async(e,n)=>{let[i,a]=await G(e,t).catch(e=>[500,r.X(e)]),o=i===200?`text/html`:`text/plain`;n.writeHead(i,{...U,"content-type":`${o}; charset=utf-8`}).end(a)});return await(0,u.once)(n.listen(e,H),`listening`).catch(t=>{throw r.Y(`Port ${e} cannot be used (${r.X(t)}).`,`Give another --port, or none.`)}),n}async function q(e,t){let[n,r]=await Promise.all([e.read(),i.I(e.git,`memory`)]);return{...n,memory:i.F(r.slice(-200)),now:Date.now(),isLive:t}}async function J(n,i){let a=V(await q(n,!1));try{await(0,e.mkdir)((0,t.dirname)(i),{recursive:!0}),await(0,e.writeFile)(i,a)}catch(e){throw r.Y(`${i} cannot be written (${r.X(e)}).`,`Give --out the path of a file.`)}console.log(r.t(`The dashboard is in ${i}.`))}exports.dashboard=async function(e,{port:t=`0`,out:i,fetch:a}){if(!/^\d+$/.test(t)||Number(t)>65535)throw r.Y(`--port cannot be "${t}".`,`Give a number up to 65535.`);if(i!==void 0)return a&&await e.fetch(),J(e,i);let o=!0,s=await K(Number(t),()=>(o=!0,q(e,!0)));for(console.log(`The dashboard is at http://${H}:${s.address().port}/ (Ctrl-C ends it).`);a;)o&&await e.fetch(),o=!1,await(0,n.setTimeout)(2e4)};