'use strict';
// The drawings of one layer: its kernel, its tiles and its timeline.

const DRAWING_WIDTH = 600;
const range = (count) => Array.from({length: count}, (unused, index) => index);
const modulo = (value, divisor) => ((value % divisor) + divisor) % divisor;
const gcd = (a, b) => (b === 0 ? a : gcd(b, a % b));
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

const box = (x, y, width, height, fill, stroke = 'white') =>
  svgElement('rect', {x, y, width, height, fill, stroke});
const caption = (x, y, text, anchor = 'start') =>
  svgElement('text', {x, y, 'text-anchor': anchor}, text);

function showDrawing(id, note, parts, height) {
  byId(`${id}-note`).textContent = note;
  byId(id).setAttribute('viewBox', `0 0 ${DRAWING_WIDTH} ${height}`);
  byId(id).replaceChildren(...parts);
}

// The taps along each axis fall into parts. Gives each tap's part, and how many there are.
function splitAxes({shape, lowering}) {
  return shape.kernel.map((taps, axis) => {
    const [stride, dilation] = [shape.stride[axis], shape.dilation[axis]];
    if (lowering === 'direct' || lowering === 'zero_insert') return {taps, parts: 1, partOf: () => 0};
    if (lowering === 'scatter') return {taps, parts: taps, partOf: (tap) => tap};
    if (lowering === 'packed') {
      const parts = Math.min(taps, stride / gcd(stride, dilation));
      return {taps, parts, partOf: (tap) => tap % parts};
    }
    // A sub-kernel is numbered by the residue of the outputs that it writes.
    const partOf = (tap) => modulo(tap * dilation - shape.padding[axis][0], stride);
    return {taps, parts: Math.min(stride, shape.output[axis]), partOf};
  });
}

const KERNEL_NOTES = {
  direct: () => 'This layer needs no split: the whole kernel slides over the input.',
  zero_insert: () => 'Not split: the whole kernel slides over an input with zeros inserted.',
  subconv: (parts) => `${counted(parts, 'sub-kernel')}, each a convolution of its own.`,
  shared: (parts) => `${counted(parts, 'sub-kernel')}, which share an input tile.`,
  packed: (parts) => `${counted(parts, 'sub-kernel')}, side by side on the array's columns.`,
  scatter: (parts) => `${counted(parts, 'tap')}, side by side on the array's columns; their outputs overlap and add.`,
};

function drawKernel(layer) {
  const [MOST_SLICES, MOST_TAPS, MOST_PARTS] = [4, 8, 8];
  const axes = splitAxes(layer);
  const [d, h, w] = axes;
  const partCount = d.parts * h.parts * w.parts;
  const [slices, rows, cols] = [Math.min(d.taps, MOST_SLICES), Math.min(h.taps, MOST_TAPS), Math.min(w.taps, MOST_TAPS)];
  const side = Math.min(28, DRAWING_WIDTH / (slices * (cols + 1)));
  const fill = (part) => `${colour((2 * part + Math.floor(part / 4)) % 8)}a0`;

  const shapes = [];
  for (const z of range(slices)) {
    const left = z * (cols + 1) * side;
    if (slices > 1) shapes.push(caption(left, rows * side + 15, `depth ${z}`));
    for (const y of range(rows)) {
      for (const x of range(cols)) {
        const idle = [z, y, x].some((tap, axis) => axes[axis].partOf(tap) >= axes[axis].parts);
        const part = (d.partOf(z) * h.parts + h.partOf(y)) * w.parts + w.partOf(x);
        shapes.push(box(left + x * side, y * side, side, side, idle ? '#eee' : fill(part)));
        if (!idle && partCount > 1 && partCount < 100) {
          shapes.push(caption(left + (x + 0.5) * side, (y + 0.5) * side + 4, part + 1, 'middle'));
        }
      }
    }
  }

  // Below the kernel, its parts with their sizes and their filters in a round.
  const top = rows * side + 32;
  const shown = partCount > 1 && layer.lowering !== 'scatter' ? Math.min(partCount, MOST_PARTS) : 0;
  for (const part of range(shown)) {
    const phases = [Math.floor(part / (h.parts * w.parts)), Math.floor(part / w.parts) % h.parts, part % w.parts];
    const sizes = axes.map(({taps, partOf}, axis) => range(taps).filter((tap) => partOf(tap) === phases[axis]).length);
    const filters = layer.mapping.filters[part] ?? layer.mapping.filters[0];
    const [x, y] = [(part % 2) * DRAWING_WIDTH / 2, top + Math.floor(part / 2) * 22];
    const taps = sizes.includes(0) ? 'no' : sizes.slice(d.taps > 1 ? 0 : 1).join('×');
    shapes.push(box(x, y, 18, 18, fill(part)), caption(x + 9, y + 13, part + 1, 'middle'),
      caption(x + 26, y + 13, `${taps} taps, ${counted(filters, 'filter')} a round`));
  }
  const cut = slices < d.taps || rows < h.taps || cols < w.taps || (shown > 0 && shown < partCount);
  const note = KERNEL_NOTES[layer.lowering](partCount) +
    (cut ? ` The kernel is ${layer.shape.kernel.join('×')}; this is a corner of it.` : '');
  showDrawing('kernel', note, shapes, top + Math.ceil(shown / 2) * 22);
}

// The tiles of an axis as [begin, end) shares of it. Those too thin to see are left out.
function tileSpans(whole, size, shift = 0) {
  const count = Math.ceil((whole + shift) / size);
  const spans = range(count > 100 ? 1 : count)
    .map((index) => [Math.max(index * size - shift, 0) / whole, Math.min((index + 1) * size - shift, whole) / whole]);
  return {whole, size: Math.min(size, whole), count, spans};
}

function drawTiles({shape, mapping, lowering}) {
  const [FIRST, OTHER] = [colour(0), '#cfe3f1'];
  const [d, h, w] = ['d', 'h', 'w'].map((name, axis) => {
    const cell = shape.transposed ? shape.stride[axis] : 1;
    const inLanes = lowering === 'packed' || lowering === 'scatter';
    return tileSpans(shape.output[axis], mapping.tile[name] * cell, inLanes ? shape.padding[axis][0] % cell : 0);
  });
  const scale = Math.min(250 / w.whole, 170 / h.whole);
  const [width, height] = [Math.max(w.whole * scale, 16), Math.max(h.whole * scale, 16)];
  const shapes = [box(0, 0, width, height, OTHER)];
  h.spans.forEach(([top, bottom], y) => w.spans.forEach(([left, right], x) => shapes.push(
    box(left * width, top * height, (right - left) * width, (bottom - top) * height, x + y ? OTHER : FIRST))));
  shapes.push(caption(0, height + 15, `${h.size}×${w.size} of ${h.whole}×${w.whole} outputs`));

  const strips = [
    ['batch', tileSpans(shape.batch, mapping.tile.batch)],
    ['depth', d],
    ['groups', tileSpans(shape.groups, mapping.tile.groups)],
    ['input channels', tileSpans(shape.channels, mapping.tile.channels)],
    [mapping.sub_kernels > 1 ? 'filters of sub-kernel 1' : 'filters', tileSpans(shape.filters, mapping.filters[0])],
  ].filter(([, axis]) => axis.whole > 1);
  const [LEFT, LENGTH, PITCH] = [280, DRAWING_WIDTH - 280, 40];
  strips.forEach(([name, axis], row) => {
    const y = row * PITCH;
    shapes.push(caption(LEFT, y + 11, `${name}: ${grouped(axis.size)} of ${grouped(axis.whole)}`),
      box(LEFT, y + 16, LENGTH, 14, OTHER),
      ...axis.spans.map(([begin, end], index) =>
        box(LEFT + begin * LENGTH, y + 16, (end - begin) * LENGTH, 14, index ? OTHER : FIRST)));
  });
  showDrawing('tiles', `The dark part is the first of ${counted(mapping.rounds, 'round')}.`,
    shapes, Math.max(height + 22, strips.length * PITCH));
}

function drawTimeline({timeline, cycles}) {
  const ACTIVITIES = {
    commands: ['fetch commands', 'fetch', 7], zeros: ['empty sums', 'load', 6],
    input: ['load input', 'load', 1], weight: ['load weight', 'load', 2], bias: ['load bias', 'load', 4],
    operand: ['load operand', 'load', 8], vector: ['vector', 'vector', 5],
    compute: ['compute', 'array', 0], output: ['store output', 'store', 3],
  };
  const end = timeline.reduce((latest, bar) => Math.max(latest, bar[3]), 0);
  byId('timeline-note').textContent =
    (end < cycles ? `The first ${grouped(end)} of ${counted(cycles, 'cycle')}. ` : '') +
    'Where bars lie above each other, double buffering hides transfers behind the array\'s work.';
  const datasets = Object.entries(ACTIVITIES).map(([activity, [label, lane, hue]]) => ({
    label, backgroundColor: colour(hue), grouped: false, minBarLength: 2, barPercentage: 1,
    borderColor: 'white', borderWidth: {right: activity === 'compute' ? 1 : 0}, borderSkipped: false,
    data: timeline.filter((bar) => bar[1] === activity).map(([step, , ...x]) => ({step, x, y: lane})),
  }));
  const title = ([{raw}]) => `step ${raw.step}`;
  const label = ({dataset, raw}) => `${dataset.label}: cycles ${raw.x.map(grouped).join(' to ')}`;
  showChart('timeline', {
    type: 'bar',
    data: {labels: ['fetch', 'load', 'array', 'vector', 'store'], datasets: datasets.filter((set) => set.data.length > 0)},
    options: {
      indexAxis: 'y',
      plugins: {tooltip: {callbacks: {title, label}}},
      scales: {x: {min: 0, max: end, title: axisTitle('cycle'), ticks: {maxRotation: 0}}, y: {grid: {display: false}}},
    },
  });
}

function showLayer(index) {
  const layer = data.layers[index];
  const {mapping} = layer;
  byId('layer').selectedIndex = index;
  [...byId('layers').tBodies[0].rows].forEach((row, at) => row.classList.toggle('chosen', at === index));
  byId('layer-summary').textContent = [
    `${layer.op} to ${layer.output_shape.join('×')}`,
    ...(mapping ? [layer.lowering, spaced(mapping.order), `${mapping.buffering} buffering`] : []),
    ...(layer.fused ? [`with ${shortened(layer.fused.join(', '), 120)}`] : []),
    `${grouped(Math.ceil(layer.scratchpad_peak_bytes / 1024))} KiB of scratchpad`,
    ...(layer.scratchpad_sharing.length > 0 ? [`sharing: ${layer.scratchpad_sharing.map(spaced).join(', ')}`] : []),
    `${percent(layer.utilization)} utilization`,
    `limit: ${layer.limit}`,
  ].join(' · ');
  byId('drawings').hidden = !mapping;
  if (mapping) {
    drawKernel(layer);
    drawTiles(layer);
  }
  drawTimeline(layer);
}
