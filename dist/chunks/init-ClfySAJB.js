"use strict";Object.defineProperty(exports,Symbol.toStringTag,{value:`Module`});const e=require("./rolldown-runtime-DLFrFvUp.js");let t=require("node:fs"),n=require("node:fs/promises"),r=require("node:path");const i=require("./run-DKEgf8_1.js"),a=require("./job-4ZFkmgSZ.js"),o=require("./inputs-B0kjBfwP.js"),s=require("./host-BrZVd7W8.js"),c=require("./dist-DE49V-9A.js");var l=/* @__PURE__ */ e.a(c.t(),1);const u=o.wt({name:o.jt().optional(),on:o.Mt([o.jt().transform(e=>[e]),o.mt(o.jt()),o.St({}).transform(Object.keys)])});async function d(e){let t=[];for(let n of(await e.paths()).filter(e=>/^\.github\/workflows\/[^/]+\.ya?ml$/.test(e))){let{name:r=n,on:i=[]}=u.safeParse((0,l.parseDocument)(await e.read(n)??``).toJS()).data??{};(i.includes(`pull_request`)||i.includes(`push`))&&t.push(r.replace(/[*?+![\]\\]/g,`\\$&`))}return t}const f={"actions/checkout@v6":`d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0`,"actions/setup-dotnet@v5":`26b0ec14cb23fa6904739307f278c14f94c95bf1 # v5.4.0`,"actions/setup-go@v6":`924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0`,"actions/setup-java@v5":`b6effb05e454b25005698d916606bdc6ffcbf961 # v5.7.0`,"actions/setup-node@v6":`249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0`,"actions/setup-python@v6":`ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0`,"actions/upload-artifact@v4":`ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2`},p={github:{".github/workflows/dx.yml":`# Copy this file to .github/workflows/ and add the secret ANTHROPIC_API_KEY.
name: dx

# No job here checks out a pull request's branch or runs anything that a CI run made.
on: # zizmor: ignore[dangerous-triggers]
  issues:
    types: [labeled]
  issue_comment:
    types: [created, edited]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created]
  workflow_run:
    workflows: [CI] # the names of the workflows whose failures dx is to repair
    types: [completed]
    branches: [feature/**, bugfix/**]
  workflow_dispatch:
    inputs:
      work-item-id:
        description: The issue's number or URL
        required: true
      hand-off:
        description: Leave this empty. dx-delegate fills it in
      resume:
        description: Leave this empty. A job that runs out of time sets it

permissions: {}

jobs:
  # Names the work item that a comment, a review or failing CI is about, so that an issue and its pull request share
  # one queue, which outsiders and \`/dx stop\` never enter. It has no secret.
  find:
    name: find the work item
    if: >-
      contains(fromJSON('["failure", "timed_out"]'), github.event.workflow_run.conclusion || github.event.check_suite.conclusion) ||
      (github.event.sender.type != 'Bot' && (
        (github.event.action != 'edited' && startsWith(github.event.comment.body, '/dx')) ||
        startsWith(github.event.review.body, '/dx') ||
        (github.event.review.state == 'changes_requested' &&
          github.event.pull_request.head.repo.full_name == github.repository) ||
        (github.event.action == 'edited' && startsWith(github.event.comment.body, '<!-- dx key=questions')) ||
        (github.event.action == 'created' && contains(join(github.event.issue.labels.*.name), 'dx-'))
      ))
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write # to say why a command is refused
    outputs:
      items: \${{ steps.dx.outputs.matrix }}
    steps:
      - uses: dx-agent/dx@v0
        id: dx
        with:
          coordinator: dx-pickup

  dx:
    name: dx
    needs: find
    if: >-
      !cancelled() && (
        needs.find.outputs.items ||
        github.event_name == 'workflow_dispatch' ||
        startsWith(github.event.label.name, 'dx-')
      )
    runs-on: ubuntu-latest
    timeout-minutes: 120
    concurrency:
      group: dx-\${{ fromJSON(needs.find.outputs.items || '[]')[0] || github.event.issue.number || inputs.work-item-id }}
    permissions:
      contents: write # the branch
      issues: write # the progress comment
      pull-requests: write # the pull request and its threads
      actions: write # CI's logs, whether a run's job is alive, and another job when this one runs out of time
    steps:
      - uses: actions/checkout@v6
        with:
          # A review's event would otherwise check out the pull request.
          ref: \${{ github.event.pull_request && github.event.repository.default_branch || '' }}
          persist-credentials: false
      # Set up your toolchain here, as your own CI does.
      - id: dx
        uses: dx-agent/dx@v0
        with:
          work-item-id: \${{ inputs.work-item-id }}
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          max-minutes: 115
          resume: \${{ inputs.resume }}
          # From here on, only for work that spans repositories.
          hand-off: \${{ inputs.hand-off }}
          tracker-token: \${{ secrets.DX_TRACKER_TOKEN }}
      - if: steps.dx.outputs.delegate-file != ''
        uses: actions/upload-artifact@v4
        with:
          name: dx-delegate
          path: \${{ steps.dx.outputs.delegate-file }}
          include-hidden-files: true
`,".github/workflows/dx-doctor.yml":`# Checks the real runner. Run it on a branch to try that branch's .ai/config.yaml before merging it.
name: dx doctor

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: dx-doctor-\${{ github.ref }}
  cancel-in-progress: true

jobs:
  doctor:
    name: dx doctor
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions: # those of the dx workflow, because they are what is checked
      contents: write # the branch
      issues: write # the progress comment
      pull-requests: write # the pull request
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Set up your toolchain here, as your own CI does.
      - uses: dx-agent/dx@v0
        with:
          coordinator: dx-doctor
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
`},azure:{"pipelines/dx.yml":`# Runs dx on the work item that you name. Add the secret variable ANTHROPIC_API_KEY to the pipeline.
parameters:
  - name: workItemId
    displayName: The work item's id or URL
    type: string
  - name: handOff
    displayName: Leave this as it is. dx-delegate fills it in
    type: string
    default: " "

trigger: none
pr: none

pool:
  vmImage: ubuntu-latest

jobs:
  - job: dx
    timeoutInMinutes: 120
    workspace:
      clean: all
    steps:
      - checkout: self
        fetchDepth: 1
      # Set up your toolchain here, as your own CI does.
      - task: dx@0
        name: dx
        inputs:
          workItemId: \${{ parameters.workItemId }}
          handOff: \${{ parameters.handOff }}
          anthropicApiKey: $(ANTHROPIC_API_KEY)
          maxMinutes: 55 # a free hosted job ends after 60; with paid parallel jobs, make it 115
`,"pipelines/dx-schedule.yml":`# Picks up tagged work items, /dx comments, answered questions and runs that ran out of time. It needs no service hook.
# Add the secret variable ANTHROPIC_API_KEY to the pipeline.
schedules:
  - cron: "*/30 * * * *"
    displayName: dx pick-up
    branches:
      include:
        - main # your default branch
    always: true

trigger: none
pr: none

pool:
  vmImage: ubuntu-latest

jobs:
  - job: pickup
    timeoutInMinutes: 15
    steps:
      - checkout: self
        fetchDepth: 1
      - task: dx@0
        name: dx
        inputs:
          coordinator: dx-pickup

  - job: dx
    dependsOn: pickup
    condition: and(succeeded(), ne(dependencies.pickup.outputs['dx.matrix'], '{}'))
    strategy:
      matrix: $[ dependencies.pickup.outputs['dx.matrix'] ]
    timeoutInMinutes: 120
    workspace:
      clean: all
    steps:
      - checkout: self
        fetchDepth: 1
      # Set up your toolchain here, as your own CI does.
      - task: dx@0
        name: dx
        inputs:
          workItemId: $(workItemId)
          anthropicApiKey: $(ANTHROPIC_API_KEY)
          maxMinutes: 55 # a free hosted job ends after 60; with paid parallel jobs, make it 115
        env:
          DX_TRIGGER: schedule
`,"pipelines/dx-doctor.yml":`# Checks the real agent. Run it on a branch to try that branch's .ai/config.yaml before merging it.
trigger: none
pr: none

pool:
  vmImage: ubuntu-latest

jobs:
  - job: doctor
    steps:
      - checkout: self
        fetchDepth: 1
      # Set up your toolchain here, as your own CI does.
      - task: dx@0
        inputs:
          coordinator: dx-doctor
          anthropicApiKey: $(ANTHROPIC_API_KEY)
`}},m=/^( *)# Set up your toolchain here.*$/gm,h=(e,t)=>`${e}: ${(0,l.stringify)(t,{lineWidth:0,blockQuote:!1,doubleQuotedAsJSON:!0}).trim()}`;async function g(e,t,n){let r=(await e.paths()).filter(e=>e.split(`/`).length<=2&&t.test(e.replace(/.*\//,``)));for(let t of r.sort((e,t)=>e.length-t.length)){let r=n.exec(await e.read(t)??``)?.[1];if(r)return r}}const _=e=>({github:[{run:e}],azure:[{script:e}]}),v=(e,t,n,r)=>({github:[{uses:e,with:t}],azure:[{task:n,inputs:r}]}),y=[[/\b(npm|npx|pnpm|yarn|node)\b/,async e=>{let t=await g(e,/^\.(nvmrc|node-version)$/,/^v?(\d+)/)??`24`;return v(`actions/setup-node@v6`,{"node-version":t},`NodeTool@0`,{versionSpec:`${t}.x`})}],[/\b(pnpm|yarn)\b/,()=>_(`corepack enable`)],[/\bbun\b/,()=>_(`npm install --global bun`)],[/\b(python3?|uv|poetry)\b/,async e=>{let t=await g(e,/^\.python-version$/,/^(3\.\d+)/)??`3.x`;return v(`actions/setup-python@v6`,{"python-version":t},`UsePythonVersion@0`,{versionSpec:t})}],[/\buv\b/,()=>_(`python -m pip install uv`)],[/\bpoetry\b/,()=>_(`python -m pip install poetry`)],[/\bgo (mod|build|test|vet)\b/,async e=>{let[t=`1`,n=`25`,r=`0`]=(await g(e,/^go\.mod$/,/^go (\S+)/m)??`1`).split(`.`),i=`${t}.${n}.${r}`;return v(`actions/setup-go@v6`,{"go-version":i},`GoTool@0`,{version:i})}],[/\b(mvnw?|gradlew?)\b/,async e=>{let t=Number(await g(e,/^(pom\.xml|build\.gradle(\.kts)?)$/,/(?:<java\.version>|<maven\.compiler\.release>|JavaLanguageVersion\.of\()(\d\d)/)??21),n=String([17,21,25].find(e=>e>=t)??t);return v(`actions/setup-java@v5`,{distribution:`temurin`,"java-version":n},`JavaToolInstaller@0`,{versionSpec:n,jdkArchitectureOption:`x64`,jdkSourceOption:`PreInstalled`})}],[/\bdotnet\b/,async e=>{let t=`${await g(e,/^global\.json$|\.[cf]sproj$/,/(?:"version":\s*"|>net)(\d+\.\d+)/)??`10.0`}.x`;return v(`actions/setup-dotnet@v5`,{"dotnet-version":t},`UseDotNet@2`,{version:t})}]];async function b(e,t){let n=Object.values(e).join(`
`),r=await Promise.all(y.filter(([e])=>e.test(n)).map(([,e])=>e(t)));return{github:r.flatMap(({github:e})=>e),azure:r.flatMap(({azure:e})=>e)}}const x={github:[`Add the repository secret ANTHROPIC_API_KEY.`,`In Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests".`,`Commit and push these files, then run the "dx doctor" workflow.`,`Put the label dx-agent-all on an issue.`],azure:[`Install the dx extension, commit and push these files, and create a pipeline from each in pipelines/.`,`Give each pipeline the secret variable ANTHROPIC_API_KEY.`,`Run the dx-doctor pipeline: it names the permissions that the Build Service lacks.`,`Put the tag dx-agent-all on a work item.`]};async function S(e){let t=(await e.ask([`symbolic-ref`,`--quiet`,`--short`,`refs/remotes/origin/HEAD`]))?.replace(/^origin\//,``)??await e.ask([`symbolic-ref`,`--quiet`,`--short`,`HEAD`]);if(t)return t;throw o.Y(`The base branch cannot be told, because HEAD is detached.`,`Switch to it, and run dx init again.`)}async function C(e,i,{git:a,log:o,prompter:s}){let c=(0,r.join)(a.dir,e);if((0,t.existsSync)(c)&&!(await(0,n.readFile)(c,`utf8`)!==i&&/^y(es)?$/i.test(await s?.ask(`${e} exists. Replace it? [y/N]`)??``)))return o.info(`kept    ${e}`);await(0,n.mkdir)((0,r.dirname)(c),{recursive:!0}),await(0,n.writeFile)(c,i),o.info(`wrote   ${e}`)}async function w({createLabels:e,log:t}){let n=[`Create the label dx-agent-all.`];if(!e)return n;try{for(let n of await e(o.et))t.info(`created the label ${n}`);return[]}catch(e){return t.info(o.X(e)),n}}exports.init=async function(e){let{git:t,log:n}=e;if(!await t.ask([`rev-parse`,`--verify`,`--quiet`,`HEAD`]))throw o.Y(`The repository has no commit.`,`Commit the project, and run dx init again.`);let r=(await s.n(t)).get(`remote.origin.url`)??``,c=e.host??(s.ct(r)?.repository?`azure`:`github`),u=new a.F(t,`HEAD`),[g,_]=await Promise.all([S(t),i.y(u,()=>!1)]);for(let[e,t]of Object.entries({host:c,base:g,..._}))n.info(`${e.padEnd(7)} ${t}`);let v={[a.H]:function(e,t){return`# Settings for dx. All are optional, and \`dx doctor\` tries them.

# dx detects these commands at every run. Uncomment one to change it, or set it to false.
build:
${Object.entries(e).map(([e,t])=>`  # ${h(e,t).replace(/\n/g,`
  # `)}`).join(`
`)||`  # test: make test`}

scm:
  ${h(`base-branch`,t)} # where pull requests go

max-cost: 10 # USD for one work item
`}(_,g),...function(e,t,n,r,i){let a=(0,l.stringify)(t[e],{lineWidth:0}).trimEnd();return Object.fromEntries(Object.entries(p[e]).map(([o,s])=>[o,function(e,t){let n=/@[0-9a-f]{40}$/.test(t)?t:`${t} # zizmor: ignore[unpinned-uses] until you pin a commit`;return e.replace(/(?<=uses: )(\S+)@\S+/g,(e,t)=>e===`dx-agent/dx@v0`?n:f[e]?`${t}@${f[e]}`:e).replace(/^( +)runs-on: .*\n(?=(?:\1.*\n)*?.*secrets\.)/gm,`$&$1environment: dx
`)}(s.replace(/^# Copy this file.*\n/,``).replace(`workflows: [CI]`,e=>r.length>0?`workflows: ${JSON.stringify(r)}`:e).replace(`main # your default branch`,()=>`${(0,l.stringify)(i).trim()} # your default branch`).replace(m,(n,r)=>t[e].length>0?a.replace(/^/gm,r):n),n)]))}(c,await b(_,u),e.action??`dx-agent/dx@v0`,await d(u),g)};for(let[t,n]of Object.entries(v))await C(t,n,e);let y=[..._.test?[]:[`No test command was found: set build.test in ${a.H}.`],...c===`github`?await w(e):[],...x[c]];n.info(`
What is left for you:
${y.map((e,t)=>`${t+1}. ${e}`).join(`
`)}`)};