/** Runs in the browser. The grid is one stop for Tab, and the arrow keys move within it. Each entry of the history keeps its filter. */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const grid = byId('grid');
const explanations = JSON.parse(byId('explanations').textContent);
const rows = [...grid.tBodies[0].rows];
let visible = rows;
let current;
const stopsIn = (row) => [...row.querySelectorAll('[tabindex]')];

function makeCurrent(stop) {
  if (current) current.tabIndex = -1;
  current = stop;
  if (current) current.tabIndex = 0;
}
grid.addEventListener('focusin', ({ target }) => makeCurrent(target));

grid.addEventListener('click', ({ target }) => {
  if (!target.matches('button')) return;
  const pool = grid.tHead.rows[0].cells[target.parentElement.cellIndex].textContent;
  byId('why-title').textContent = target.closest('tr').cells[0].innerText.trim().split('\\n')[0] + ' on ' + pool;
  byId('why-text').innerHTML = explanations[target.value];
  byId('why').showModal();
});

const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
};
const step = (items, from, by) => items[Math.max(0, Math.min(items.length - 1, from + by))];

grid.addEventListener('keydown', (event) => {
  const move = MOVES[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  const row = event.target.closest('tr');
  const column = (stop) => stop.closest('td').cellIndex;
  const stops = stopsIn(step(visible, visible.indexOf(row), move[0]));
  const from = move[0] ? stops.findIndex((stop) => column(stop) >= column(event.target)) : stops.indexOf(event.target);
  step(stops, from, move[1])?.focus();
});

const wordsIn = (text) => text.toLowerCase().split(/[\\s(),]+/).filter(Boolean);
const choice = () => ({ text: byId('filter').value, flagged: byId('flagged').checked });

function show({ text, flagged }) {
  byId('filter').value = text;
  byId('flagged').checked = flagged;
  const words = wordsIn(text);
  for (const row of rows) {
    // Every row would match a short word that happens to be in the path of the one file.
    const has = (word) => (row.dataset.names + (/[.:]/.test(word) ? ' ' + row.dataset.places : '')).toLowerCase().includes(word);
    row.hidden = (flagged && !row.cells[0].matches('.flagged')) || !words.every(has);
  }
  const shown = rows.filter((row) => !row.hidden);
  byId('matches').textContent = flagged || words.length > 0 ? shown.length + ' of ' + rows.length + ' workloads match.' : '';
  visible = shown.filter((row) => row.querySelector('[tabindex]'));
  makeCurrent(visible[0] && stopsIn(visible[0])[0]);
}

function remember() {
  history.replaceState(choice(), '');
  show(choice());
}
const recall = () => (history.state ? show(history.state) : remember());
document.querySelector('.tools').addEventListener('input', remember);
addEventListener('popstate', recall);
addEventListener('pageshow', recall);
recall();

// A link has to find its target showing.
addEventListener('click', ({ target }) => {
  const goal = byId(target.closest('a')?.hash.slice(1));
  if (!goal) return;
  byId('why').close();
  if (goal.hidden) show({ text: '', flagged: false });
  goal.closest('details')?.setAttribute('open', '');
});
`;
