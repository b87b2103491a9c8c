'use strict';
// What every page's own scripts build on. Users' text reaches the page only as text nodes.

const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);

// Okabe and Ito's colours, which stay apart for colour-blind readers, and two more greys.
const PALETTE = ['#0072b2', '#56b4e9', '#e69f00', '#009e73', '#cc79a7', '#f0e442', '#d55e00', '#7f8c99',
  '#1f2933', '#7b3294', '#c5ccd3'];
const colour = (index) => PALETTE[index % PALETTE.length];

const grouped = (value) => value.toLocaleString('en-US');
const rounded = (value) => Number(value.toPrecision(3));
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const spaced = (name) => name.replaceAll('_', ' ');
const shortened = (text, length) =>
  text.length <= length ? text : `${text.slice(0, length / 2 - 1)}…${text.slice(-length / 2)}`;

function withPrefix(value, unit = '') {
  const power = value ? Math.min(Math.max(Math.floor(Math.log10(rounded(value)) / 3), -4), 5) : 0;
  const prefix = ['p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T', 'P'][power + 4];
  return `${rounded(value / 1000 ** power)} ${prefix}${unit}`.trim();
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Fills a <dl class="figures"> from {label: text}.
function showFigures(id, figures) {
  byId(id).replaceChildren(...Object.entries(figures).map(([label, text]) =>
    element('div', {}, element('dt', {}, label), element('dd', {}, text))));
}

// Fills a <table>. A column is {title, cell: (row, index) => text, text: whether it aligns left}.
function showTable(id, columns, rows, onClick) {
  const cell = (tag, column, text) =>
    element(tag, column.text ? {className: 'text', title: text} : {}, text);
  const body = element('tbody', {});
  rows.forEach((row, index) => body.append(element('tr',
    onClick ? {className: 'clickable', onclick: () => onClick(index)} : {},
    ...columns.map((column) => cell('td', column, column.cell(row, index))))));
  const titles = element('tr', {}, ...columns.map((column) => cell('th', column, column.title)));
  byId(id).replaceChildren(element('thead', {}, titles), body);
}

// Draws a Chart.js configuration on a <canvas>, in place of any earlier one.
function showChart(id, configuration) {
  Chart.getChart(id)?.destroy();
  return new Chart(id, configuration);
}

const axisTitle = (text) => ({display: true, text});

// A logarithmic axis with lines at 1, 2 and 5 times each power of ten, or at fewer if it is long.
function logAxis(title, min, max, format = rounded) {
  const steps = max / min > 1000 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max; ++power) {
    ticks.push(...steps.map((step) => step * 10 ** power).filter((at) => at >= min && at <= max));
  }
  return {
    type: 'logarithmic', min, max, title: axisTitle(title), ticks: {callback: (at) => format(at)},
    afterBuildTicks: (axis) => { axis.ticks = ticks.map((value) => ({value})); },
  };
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = 'en-US';
Chart.defaults.color = '#3e4c59';
Chart.defaults.borderColor = '#e8ecef';
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.labels.boxWidth = 12;
