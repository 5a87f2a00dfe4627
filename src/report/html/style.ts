export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #ffffff; --panel: #f5f7f9; --line: #d3d9e0; --text: #1c2128; --muted: #57606a; --link: #0b5cc4;
  --good: #14692e; --good-fill: #dcf5e2; --warn: #7d5200; --warn-fill: #fff1c2; --bad: #bd1c28; --bad-fill: #ffe5e3;
  --neutral: #66717d; --chosen: #e1edfd;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --panel: #191f27; --line: #39424d; --text: #e4eaf0; --muted: #9ba6b2; --link: #6cb2ff;
    --good: #63d97b; --good-fill: #14301c; --warn: #ebbd4d; --warn-fill: #372b0c; --bad: #ff8a83; --bad-fill: #43191a;
    --neutral: #8d98a5; --chosen: #172c47;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1rem 1.5rem 3rem; max-width: 84rem; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 2rem; }
header p { width: 100%; }
nav { display: flex; flex-wrap: wrap; gap: 0 1rem; }
a { color: var(--link); }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 1.25rem 0 .5rem; font-size: 1.15rem; }
h3 { margin: 0; font-size: 1em; }
p { margin: .35rem 0; }
code { font: 12.5px/1.5 ui-monospace, monospace; padding: 0 .3em; border: 1px solid var(--line); border-radius: 4px; display: inline-block; }
input, button { font: inherit; }
summary { margin: .5rem 0; cursor: pointer; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
.muted { color: var(--muted); font-weight: normal; }
.good { color: var(--good); font-weight: 600; }
.bad { color: var(--bad); font-weight: 600; }
.doubtful { color: var(--warn); font-weight: 600; }

.error { --accent: var(--bad); --fill: var(--bad-fill); }
.warning { --accent: var(--warn); --fill: var(--warn-fill); }
.info { --accent: var(--link); --fill: var(--panel); }
.accepted { --accent: var(--muted); --fill: var(--panel); }
.scenario { padding: .4rem .9rem; border: 1px solid var(--link); border-radius: 6px; font-size: 1.1rem; }
.state { margin-left: .4em; padding: .05em .6em; border: 1px solid var(--line); border-radius: 1em; color: var(--muted); font-size: .85rem; font-weight: normal; white-space: nowrap; }

.card { margin-bottom: .6rem; padding: .6rem .9rem; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); }
.card:target { outline: 2px solid var(--link); }
.finding { border-left: 4px solid var(--accent); scroll-margin-top: 1rem; }
.rule { margin-right: .5em; color: var(--accent); font-weight: 600; }
.variant { margin: .4rem 0; padding-left: .7rem; border-left: 2px solid var(--line); }
.item { margin: .1rem 0; }
.names { margin: .35rem 0; }
.names a { margin-right: .6em; display: inline-block; }
.names summary, .variant summary { margin: .15rem 0; }
dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: .15rem 1rem; margin: .35rem 0; }
dt { font-weight: 600; }
dd { margin: 0; }
.pool-card { display: flex; flex-wrap: wrap; align-items: start; gap: .3rem 1.5rem; }
.pool-card > div:first-child { flex: 1 1 24rem; min-width: 0; }
.usage { max-width: 100%; overflow-x: auto; white-space: nowrap; }
caption { color: var(--muted); text-align: left; }

table { border-spacing: 0; overflow-wrap: normal; }
th, td { padding: .15rem 1rem .15rem 0; text-align: left; vertical-align: baseline; }
meter { display: block; width: 100%; min-width: 3.5rem; height: .7rem; }
.tools { display: flex; flex-wrap: wrap; align-items: baseline; gap: .3rem 1rem; margin-bottom: .5rem; }
.scroll { max-height: 75vh; overflow: auto; border: 1px solid var(--line); border-radius: 6px; scroll-padding: 2.5rem 0 0 min(24rem, 40vw); }
.scroll table { min-width: 100%; }
.scroll th, .scroll td { padding: .2rem .6rem; border-bottom: 1px solid var(--line); }
.scroll thead th { position: sticky; top: 0; z-index: 1; background: var(--panel); white-space: nowrap; }
.scroll td { white-space: nowrap; }
[aria-label="Timeline"] td:last-child { white-space: normal; }
#grid tr { scroll-margin-top: 2.5rem; }
#grid tbody th { position: sticky; left: 0; width: min(28rem, 40vw); min-width: min(18rem, 40vw); background: var(--page); font-weight: normal; overflow-wrap: anywhere; }
#grid th.flagged { box-shadow: inset 4px 0 var(--accent); }
#grid tr:target > * { background: var(--chosen); }
#grid td, #grid tbody th { vertical-align: middle; }
#grid small { display: block; line-height: 1.2; }
#grid thead th:first-child { left: 0; z-index: 2; }
#grid td > span[class]:not([class=""]) { color: var(--accent); font-weight: 600; }
#grid .pool { text-align: center; }
#grid button { width: 100%; padding: .1rem .5rem; border: 0; border-radius: 4px; background: none; color: var(--muted); white-space: nowrap; cursor: pointer; }
#grid button:hover { text-decoration: underline; }
#grid .placed { background: var(--good-fill); color: var(--good); }
#grid .fits { color: var(--good); }
#grid .stopped { background: var(--fill); color: var(--accent); }
.mark { color: var(--accent); text-decoration: none; }
.mark:hover { text-decoration: underline; }
.mark i { display: inline-block; width: 1.3em; border-radius: 1em; background: var(--accent); color: var(--page); font: bold .85em/1.3 system-ui, sans-serif; text-align: center; }

.totals { display: flex; flex-wrap: wrap; gap: .6rem; margin: 0; padding: 0; list-style: none; }
.totals li { padding: .3rem .9rem; border: 1px solid var(--line); border-radius: 6px; background: var(--fill, var(--panel)); }
.totals b { color: var(--accent); font-size: 1.5rem; }
.pictures { display: flex; flex-wrap: wrap; gap: 0 2rem; margin-bottom: .75rem; }
figure { flex: 1 1 22rem; min-width: 0; margin: .75rem 0 0; }
figcaption { margin-bottom: .35rem; }
.key { margin-left: .6em; color: var(--muted); white-space: nowrap; }
.square { display: inline-block; min-width: .9rem; min-height: .9rem; margin-right: 3px; padding: 0 .2em; border-radius: 3px; vertical-align: -.1em; }
.square, .bar i { background: var(--shade); color: var(--page); font: 600 .8rem/1.15 system-ui, sans-serif; text-align: center; }
.up { --shade: var(--neutral); }
.added { --shade: var(--link); }
.changed { --shade: var(--warn); }
.down { --shade: var(--bad); }
.removed { --shade: none; }
.square.removed { border: 1px dashed var(--muted); color: var(--muted); }
.none { --shade: none; }
.square.down:empty::after { content: '✕'; display: block; margin: 0 -.2em; }
.bar-row { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) 8rem; align-items: center; gap: .6rem; margin: .2rem 0; }
.bar { display: flex; gap: 2px; }
.bar i { padding: .1rem 0; border-radius: 3px; white-space: nowrap; }
.sizes { flex: 0 1 36rem; }
.sizes .bar-row { grid-template-columns: 12rem minmax(0, 1fr) 8rem; }
.sizes .bar i { height: .9rem; }
.zones { display: flex; flex-wrap: wrap; gap: 0 1.5rem; }
.column { display: inline-block; width: .8rem; height: 3rem; margin-right: 3px; border: 1px solid var(--neutral); border-radius: 3px; background: linear-gradient(to top, var(--link) var(--full), transparent var(--full)); }

dialog { width: min(60rem, 94vw); max-width: 94vw; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); color: inherit; }
dialog::backdrop { background: #0008; }
dialog form { display: flex; align-items: baseline; justify-content: space-between; gap: 1rem; }
dialog button { flex: none; }
h4 { margin: .75rem 0 0; }

@media (max-width: 40rem) {
  body { padding-inline: .75rem; }
  dl { display: block; }
  /* A figure that scrolls out of sight would read as another figure, so these rows wrap. */
  .wraps, .wraps tbody, .wraps caption { display: block; }
  .wraps thead { display: none; }
  .wraps tr { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: .3rem 0; border-top: 1px solid var(--line); }
  .scroll .wraps tr { margin-top: -1px; padding-inline: .6rem; }
  table.wraps tr > * { min-width: 0; padding: 0; border: 0; white-space: normal; overflow-wrap: anywhere; }
  .wraps [data-title]::before { content: attr(data-title); display: block; color: var(--muted); font-size: .85em; font-weight: normal; }
  .mark span { display: none; }
  #grid thead th:nth-child(2) { white-space: normal; }
  dd { margin: 0 0 .3rem .75rem; }
  .bar-row, .sizes .bar-row { grid-template-columns: minmax(0, 1fr) 8rem; gap: 0 .6rem; }
  .bar-row > :first-child { grid-column: 1 / -1; }
}
`;
