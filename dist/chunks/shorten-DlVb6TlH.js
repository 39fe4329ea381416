"use strict";const e=/^([ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})(.*)$/;function t(t){let n,r=0;for(let i of t.split(/\r?\n/)){let[,t=``,a,o=``]=e.exec(i)??[];if(n){let e=t.length-n.indent.length;a?.startsWith(n.run)&&!o.trim()&&e<4&&!/[^\s>]/.test(t)&&(n=void 0)}else if(a)n={indent:t.replace(/[^\s>]/g,` `),run:a};else for(let[,e]of i.replace(/`[^`]*`/g,``).matchAll(/<(\/?)details\b[^<>]*>/gi))r=Math.max(0,r+(e?-1:1))}return`${n?`
${n.indent}${n.run}`:``}${`

</details>`.repeat(r)}`}function n(e,t){let n=e.slice(0,t),r=n.lastIndexOf(`
`);return(r>t*.8?n.slice(0,r):n.replace(/[\ud800-\udbff]$|<[^<>\n]*$/,``)).trimEnd()}function r(e,r,i){if(e.length<=r)return e;let a=`

_Shortened to fit._${i?` [Read the whole text](<${i}>).`:``}`;for(let i=r-a.length;i>0;){let o=n(e,i),s=`${o}${t(o)}${a}`;if(s.length<=r)return s;i=Math.max(o.length-(s.length-r),Math.floor(o.length/2))}return a.trimStart().slice(0,r)}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return r}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return t}});