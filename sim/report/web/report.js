'use strict';
// The figures and charts of a whole workload.

const {hardware, layers, total} = data;
const MOST_NAMED_BARS = 24;
const joules = (picojoules) => withPrefix(picojoules * 1e-12, 'J');
const dramBytes = (figures) => figures.dram_read_bytes + figures.dram_write_bytes;
const sum = (values) => values.reduce((a, b) => a + b, 0);

function showNote(id, text) {
  Object.assign(byId(id), {textContent: text, hidden: !text});
}

function showHeading() {
  const {array, scratchpad} = hardware;
  byId('hardware').textContent = [
    `${array.rows}×${array.cols} ${array.format} ${array.dataflow} array at ${withPrefix(hardware.clock_hz, 'Hz')}`,
    `${grouped(scratchpad.size_bytes / 1024)} KiB scratchpad`,
    data.dram_text,
    `${rounded(data.area_mm2)} mm² in ${hardware.technology}`,
    data.engine === 'all' ? 'all engines' : `${data.engine} engine`,
  ].join(' · ');
  showFigures('totals', {
    'Cycles': grouped(total.cycles),
    'Time': withPrefix(total.seconds, 's'),
    'Utilization': percent(total.utilization),
    'DRAM traffic': withPrefix(dramBytes(total), 'B'),
    'Energy': joules(total.energy_pj),
    'Power': withPrefix(total.power_w, 'W'),
    'TOPS/W': rounded(total.tops_per_watt),
    ...(data.accuracy && {'Accuracy': `${rounded(data.accuracy.snr_db)} dB`}),
    'Check': total.check === 'none' ? 'not run' : total.check,
  });

  const failures = (layer) => Object.entries(layer.engines ?? {})
    .filter(([, run]) => run.check === 'failed')
    .map(([engine, run]) => `${layer.name} failed on ${engine}: ${run.failure}`);
  showNote('failures', [...(data.failure ? [data.failure] : []), ...layers.flatMap(failures)].join('\n'));
  const counts = new Map();
  for (const {op} of data.unmodelled) counts.set(op, (counts.get(op) ?? 0) + 1);
  const kinds = [...counts].map(([op, count]) => `${count} ${op}`).join(', ');
  showNote('unmodelled', kinds && `The totals are a lower bound, as they leave out the nodes that are not modelled: ${kinds}.`);
  showNote('values', data.values_note ?? '');
}

function lookInside(index) {
  showLayer(index);
  byId('layer-section').scrollIntoView({behavior: 'smooth', block: 'nearest'});
}

// Names where they fit, and otherwise the numbers that the layers have in the table.
function layerAxis(names, numbers) {
  const named = names.length <= MOST_NAMED_BARS;
  return {
    grid: {display: false},
    title: {display: !named, text: 'layer number'},
    ticks: {
      callback: (index) => (named ? shortened(names[index], 18) : numbers[index]),
      autoSkip: !named, autoSkipPadding: 16, maxRotation: named ? 50 : 0,
    },
  };
}

// Among many layers a few tend to dwarf the rest, so those come first, by name.
const VIEWS = {
  ...(layers.length > MOST_NAMED_BARS && {[`the ${MOST_NAMED_BARS} largest layers`]: {largest: true}}),
  'all layers': {},
  'as shares': {asShares: true},
};
const CAUSE_NAMES = {fill_drain: 'fill and drain', mac: 'MAC', dram: 'DRAM', dram_background: 'DRAM background'};

function showBreakdown(id, field, format) {
  const {largest, asShares} = VIEWS[byId(`${id}-view`).value];
  const whole = (layer) => sum(Object.values(layer[field]));
  const shown = largest ? [...layers].sort((a, b) => whole(b) - whole(a)).slice(0, MOST_NAMED_BARS) : layers;
  const names = shown.map((layer) => layer.name);
  const causes = Object.keys(total[field]);
  const label = ({dataset, datasetIndex, dataIndex}) => {
    const part = shown[dataIndex][field][causes[datasetIndex]];
    return `${dataset.label}: ${format(part)} (${percent(part / whole(shown[dataIndex]))})`;
  };
  showChart(id, {
    type: 'bar',
    data: {
      labels: names,
      datasets: causes.map((cause, index) => ({
        label: CAUSE_NAMES[cause] ?? spaced(cause), backgroundColor: colour(index),
        categoryPercentage: 0.9, maxBarThickness: 64,
        data: shown.map((layer) => layer[field][cause] / (asShares ? whole(layer) : 1)),
      })),
    },
    options: {
      interaction: {mode: 'index', intersect: false},
      onClick: (event, [bar]) => bar && lookInside(layers.indexOf(shown[bar.index])),
      plugins: {tooltip: {callbacks: {label}}},
      scales: {
        x: {stacked: true, ...layerAxis(names, names.map((name, index) => index + 1))},
        y: {
          stacked: true, max: asShares ? 1 : undefined,
          ticks: {maxTicksLimit: 6, callback: (at) => (asShares ? `${rounded(100 * at)}%` : format(at))},
        },
      },
    },
  });
}

function showRoofline() {
  const peak = hardware.array.rows * hardware.array.cols;
  const bandwidth = hardware.dram.bytes_per_cycle;
  // Both axes are logarithmic, so a layer without useful work has no place.
  const points = layers.map((layer, index) => ({
    index, x: layer.useful_macs / dramBytes(layer), y: layer.useful_macs / layer.cycles,
  })).filter((point) => point.y > 0);
  const extreme = (pick, axis, start) => points.reduce((so, point) => pick(so, point[axis]), start);
  // A ridge far to the left of all layers, as with unlimited bandwidth, would squeeze them together.
  const leftmost = points.length > 0 ? extreme(Math.min, 'x', Infinity) : 0;
  const ridge = Math.max(peak / bandwidth, leftmost / 1000);
  const [left, right] = [extreme(Math.min, 'x', ridge) / 2, extreme(Math.max, 'x', ridge) * 2];
  const eaves = Math.min(left * bandwidth, peak);
  const bottom = Math.min(extreme(Math.min, 'y', peak) / 1.5, eaves);
  const roof = [{x: left, y: eaves}, {x: ridge, y: peak}, {x: right, y: peak}];
  const ops = [...new Set(layers.map((layer) => layer.op))];
  const label = ({raw}) =>
    `${layers[raw.index].name}: ${rounded(raw.y)} MACs/cycle, ${rounded(raw.x)} MACs/B; ${layers[raw.index].limit}`;
  showChart('roofline', {
    type: 'scatter',
    data: {
      datasets: [
        ...ops.map((op, index) => ({
          label: op, backgroundColor: `${colour(2 * index)}c0`, borderColor: 'white', radius: 5, hoverRadius: 7,
          data: points.filter((point) => layers[point.index].op === op),
        })),
        {label: 'roof', data: roof, showLine: true, borderColor: '#7f8c99', backgroundColor: '#7f8c99', borderWidth: 2, radius: 0},
      ],
    },
    options: {
      onClick: (event, [hit]) => hit && hit.datasetIndex < ops.length &&
        lookInside(hit.element.$context.raw.index),
      plugins: {tooltip: {filter: ({raw}) => 'index' in raw, callbacks: {label}}},
      scales: {
        x: logAxis('useful MACs per DRAM byte', left, right),
        y: logAxis('useful MACs per cycle', bottom, 1.5 * peak),
      },
    },
  });
}

const COMPARED = {
  'cycles': [(figures) => figures.cycles, (cycles) => `${grouped(cycles)} cycles`],
  'energy': [(figures) => figures.energy_pj, joules],
  'DRAM traffic': [dramBytes, (bytes) => withPrefix(bytes, 'B')],
};

function showLowerings(transposed) {
  const [figure, format] = COMPARED[byId('lowerings-figure').value];
  const kinds = [...new Set(transposed.flatMap((layer) => Object.keys(layer.lowerings)))];
  const groups = [...transposed, total];
  const names = [...transposed.map((layer) => layer.name), 'all layers'];
  const values = groups.map(({lowerings}) => kinds.map((kind) => lowerings[kind] ? figure(lowerings[kind]) : null));
  const label = ({datasetIndex, dataIndex}) => {
    const value = values[dataIndex][datasetIndex];
    return `${kinds[datasetIndex]}: ${value === null ? 'does not fit' : format(value)}`;
  };
  showChart('lowerings', {
    type: 'bar',
    data: {
      labels: names,
      datasets: kinds.map((kind, index) => ({
        label: kind, backgroundColor: colour(index + PALETTE.length - 1), barPercentage: 1, maxBarThickness: 32,
        data: values.map((row) => row[index] && row[index] / Math.max(...row)),
      })),
    },
    options: {
      interaction: {mode: 'index', intersect: false},
      onClick: (event, [bar]) => transposed[bar?.index] && lookInside(layers.indexOf(transposed[bar.index])),
      plugins: {tooltip: {callbacks: {label}}},
      scales: {
        x: layerAxis(names, [...transposed.map((layer) => layers.indexOf(layer) + 1), 'all']),
        y: {max: 1, ticks: {maxTicksLimit: 6, callback: (at) => `${rounded(100 * at)}%`}},
      },
    },
  });
}

function showLayerTable() {
  showTable('layers', [
    {title: '#', cell: (layer, index) => index + 1},
    {title: 'layer', text: true, cell: (layer) => layer.name},
    {title: 'op', text: true, cell: (layer) => layer.op},
    {title: 'output', text: true, cell: (layer) => layer.output_shape.join('×')},
    {title: 'lowering', text: true, cell: (layer) => layer.lowering ?? '-'},
    {title: 'cycles', cell: (layer) => grouped(layer.cycles)},
    {title: 'bound', cell: (layer) => grouped(layer.bound_cycles)},
    {title: 'utilization', cell: (layer) => percent(layer.utilization)},
    {title: 'DRAM', cell: (layer) => withPrefix(dramBytes(layer), 'B')},
    {title: 'energy', cell: (layer) => joules(layer.energy_pj)},
    {title: 'limit', text: true, cell: (layer) => layer.limit},
    ...(total.check === 'none' ? [] : [{title: 'check', text: true, cell: (layer) => layer.check}]),
  ], layers, lookInside);
}

// Fills a list, and draws now and whenever the choice changes.
function offer(id, choices, draw, first = 0) {
  for (const choice of choices) byId(id).add(new Option(choice));
  Object.assign(byId(id), {selectedIndex: first, onchange: draw});
  draw();
}

const transposed = layers.filter((layer) => layer.lowerings);
for (const section of document.querySelectorAll('.per-layer')) {
  section.classList.toggle('wide', layers.length > 12);
}
byId('lowerings-section').hidden = transposed.length === 0;
for (const id of ['roofline-section', 'lowerings-section']) {
  byId(id).classList.toggle('wide', transposed.length === 0 || transposed.length > 12);
}

showHeading();
showLayerTable();
offer('cycles-view', Object.keys(VIEWS), () => showBreakdown('cycles', 'cycle_breakdown', (cycles) => withPrefix(cycles)));
offer('energy-view', Object.keys(VIEWS), () => showBreakdown('energy', 'energy_breakdown_pj', joules));
showRoofline();
if (transposed.length > 0) offer('lowerings-figure', Object.keys(COMPARED), () => showLowerings(transposed));

// The page opens on the layer that matters most: the slowest, of the transposed ones if there are any.
const slowest = (transposed.length > 0 ? transposed : layers).reduce((a, b) => (b.cycles > a.cycles ? b : a));
offer('layer', layers.map((layer, index) => `${index + 1}. ${shortened(layer.name, 80)}`),
  () => showLayer(byId('layer').selectedIndex), layers.indexOf(slowest));
