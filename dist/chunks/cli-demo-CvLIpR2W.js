"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});let e=require("node:path"),t=require("node:fs"),n=require("node:fs/promises"),r=require("node:os");const i=require("./inputs-B0kjBfwP.js"),a=require("./host-BrZVd7W8.js"),o=require("./cli-job-CellDjQM.js"),s=require("./job-4ZFkmgSZ.js"),c={"package.json":`{
  "name": "cart",
  "private": true,
  "type": "module"
}
`,".ai/config.yaml":`build:
  test: node --test
`,"src/cart.js":`/** Prices are whole cents. */
export function total(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}
`,"test/cart.test.js":`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds up the items', () => {
  assert.equal(total([{ price: 250, quantity: 2 }, { price: 99, quantity: 1 }]), 599);
});
`},l={coordinator:`dx-agent-all`,files:{...c,"tickets/12-discount-codes.md":`# Accept discount codes

Shoppers want to enter a code at the checkout.

## Acceptance criteria

1. The code \`SAVE10\` takes 10% off the total.
2. The total stays a whole number of cents.
3. An unknown code is refused.
`},ticket:`tickets/12-discount-codes.md`,replies:[{to:`You are the researcher`,calls:[[`finish`,{rigor:`medium`,goal:`Shoppers can enter a discount code and pay less. (A demo: the model replies behind this text are recorded.)`,criteria:["`SAVE10` takes 10% off the total.",`The total stays a whole number of cents.`,`An unknown code is refused.`],approach:"Keep the codes in a module of their own, and give `total` an optional code.",change:[`src/cart.js`,`test/cart.test.js`,`src/discounts.js`,`test/discounts.test.js`],assumptions:[`Fractions of a cent are rounded to the nearest cent.`]}]]},{to:`ready to start`,calls:[[`finish`,{questions:[]}]]},{to:`You are the planner`,calls:[[`finish`,{steps:[{title:`Add discount codes`,files:[`src/discounts.js`,`test/discounts.test.js`],what:"Export `applyDiscount(cents, code)`, which returns whole cents and throws on an unknown code.",why:`The codes need one home.`,test:`node --test test/discounts.test.js`},{title:`Apply a code to the total`,files:[`src/cart.js`,`test/cart.test.js`],what:"Give `total` an optional second argument, the code.",why:"The checkout calls `total`.",test:`node --test test/cart.test.js`,dependsOn:[1]}]}]]},{to:`You validate the plan`,calls:[[`finish`,{problems:[]}]]},{to:`Your task is step 1`,calls:[[`write`,{path:`src/discounts.js`,content:`const PERCENT_OFF = new Map([['SAVE10', 10]]);

export function applyDiscount(cents, code) {
  const percent = PERCENT_OFF.get(code);
  if (percent === undefined) throw new Error(\`Unknown discount code: \${code}\`);
  return (cents * (100 - percent)) / 100;
}
`}],[`write`,{path:`test/discounts.test.js`,content:`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyDiscount } from '../src/discounts.js';

test('SAVE10 takes 10% off', () => assert.equal(applyDiscount(1000, 'SAVE10'), 900));
test('rounds to whole cents', () => assert.equal(applyDiscount(599, 'SAVE10'), 539));
test('refuses an unknown code', () => assert.throws(() => applyDiscount(1000, 'FREE'), /Unknown/));
`}],[`finish`,{}]]},{to:`539.1`,calls:[[`edit`,{path:`src/discounts.js`,old:`(cents * (100 - percent)) / 100`,new:`Math.round((cents * (100 - percent)) / 100)`}],[`finish`,{}]]},{to:`only step 1`,calls:[[`finish`,{findings:[]}]]},{to:`Your task is step 2`,calls:[[`edit`,{path:`src/cart.js`,old:`/** Prices`,new:`import { applyDiscount } from './discounts.js';

/** Prices`}],[`edit`,{path:`src/cart.js`,old:`total(items) {
  return`,new:`total(items, code) {
  const cents =`}],[`edit`,{path:`src/cart.js`,old:`, 0);
`,new:`, 0);
  return code === undefined ? cents : applyDiscount(cents, code);
`}],[`edit`,{path:`test/cart.test.js`,old:`test('adds up`,new:`test('applies a code to the total', () => {
  assert.equal(total([{ price: 500, quantity: 2 }], 'SAVE10'), 900);
});

test('adds up`}],[`finish`,{}]]},{to:`only step 2`,calls:[[`finish`,{findings:[]}]]},{to:`You are the reviewer`,calls:[[`finish`,{findings:[],criteria:[{met:!0,evidence:`Tests "SAVE10 takes 10% off" and "applies a code to the total"`},{met:!0,evidence:`Test "rounds to whole cents"`},{met:!0,evidence:`Test "refuses an unknown code"`}],summary:"`total` takes an optional code, which the new `applyDiscount` looks up, applies and rounds."}]]}]},u={coordinator:`dx-bug-all`,files:{...c,"tickets/13-total-is-nan.md":`# The total is NaN when an item has no quantity

The "Buy now" button adds an item without a quantity, and the cart then shows NaN. It should count as one.

\`total([{ price: 250 }])\` gives \`NaN\`.
`},ticket:`tickets/13-total-is-nan.md`,replies:[{to:`You triage this bug`,calls:[[`finish`,{rigor:`low`,severity:`high`,component:`cart`,hypothesis:"`total` multiplies the price by `item.quantity`, which is undefined for such an item.",goal:`An item without a quantity counts as one. (A demo: the model replies behind this text are recorded.)`,criteria:["`total([{ price: 250 }])` is 250."],approach:`Default the quantity to 1, and leave a quantity of 0 alone.`,change:[`src/cart.js`],consult:[`test/cart.test.js`]}]]},{to:`You reproduce the bug`,calls:[[`write`,{path:`test/quantity.test.js`,content:`import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('an item without a quantity counts once', () => {
  assert.equal(total([{ price: 250 }]), 250);
});
`}],[`finish`,{test:{command:`node --test test/quantity.test.js`,symptom:`NaN !== 250`}}]]},{to:`Your task is step 1`,calls:[[`edit`,{path:`src/cart.js`,old:`item.quantity`,new:`(item.quantity ?? 1)`}],[`finish`,{}]]},{to:`You are the reviewer`,calls:[[`finish`,{findings:[],criteria:[{met:!0,evidence:`Test "an item without a quantity counts once"`}],summary:"`total` takes a missing quantity for 1."}]]}]};function d(e){let t=0;return{async send({messages:n},r){await r.admit();let a=e[t++];if(!a||!JSON.stringify(n.at(-1)).includes(a.to))throw i.Y(`The demo's recording has no reply to request ${t}.`,"Check that `node --test` works on this machine.");return{content:a.calls.map(([e,n],r)=>({type:`tool_use`,id:`recorded_${t}_${r}`,name:e,input:n})),stop_reason:`tool_use`}}}}const f=/* @__PURE__ */ new Map([[`story`,l],[`bug`,u]]);async function p(t,r){for(let[i,a]of Object.entries(r))await(0,n.mkdir)((0,e.dirname)((0,e.join)(t,i)),{recursive:!0}),await(0,n.writeFile)((0,e.join)(t,i),a);let i=new a.i(t),o=(0,e.join)(t,`.git`,`demo-remote.git`);for(let e of[[`init`,`--quiet`,`--initial-branch=main`],[`add`,`--all`],[`-c`,`user.name=dx`,`-c`,`user.email=dx@localhost`,`commit`,`--quiet`,`--no-gpg-sign`,`-m`,`Add the cart`],[`init`,`--quiet`,`--bare`,`--initial-branch=main`,o],[`remote`,`add`,`origin`,o],[`push`,`--quiet`,`origin`,`main`]])await i.run(e);return o}async function m(a,o,s,c){let l=f.get(a.toLowerCase());if(!l)throw i.Y(`There is no demo "${a}".`,`Choose ${[...f.keys()].join(` or `)}.`);if(o&&(0,t.existsSync)(o)&&(!(0,t.statSync)(o).isDirectory()||(0,t.readdirSync)(o).length>0))throw i.Y(`${o} is not an empty folder.`,`Give --dir a new or empty one.`);let u=o?(0,e.resolve)(o):await(0,n.mkdtemp)((0,e.join)((0,r.tmpdir)(),`dx-demo-`));try{let e=await p(u,l.files);return s.info(`The model replies in this demo are recorded, and model-written; no API is called and nothing is spent.`),s.info(`Git, the remote and the tests are real.
`),await c({...l,cwd:u,remote:e,model:d(l.replies)})}finally{o?s.info(`The repository is in ${u}.`):await(0,n.rm)(u,{recursive:!0,force:!0})}}exports.runDemo=function(t,n){return m(t,n,o.terminalLog,({cwd:t,remote:n,ticket:r,model:i,coordinator:c})=>s.t({cwd:t,inputs:{sandbox:`off`,mode:`autonomous`},coordinator:c,trigger:{},secrets:[],forge:async e=>o.n(e,n),tracker:async()=>a.y((0,e.join)(t,r)),log:o.terminalLog,model:i}))};