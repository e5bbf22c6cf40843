// Where a graph's nodes and their labels go. The same graph always gets the same layout.

// Up to this many, a ring shows every pair without an edge passing through a node.
const mostOnRing = 12;

function placeOnRing(nodes) {
  const radius = 70 + 13 * nodes.length;
  nodes.forEach((node, index) => {
    const angle = 2 * Math.PI * (index / nodes.length - 0.25 - 0.5 / nodes.length);
    Object.assign(node, { x: 1.25 * radius * Math.cos(angle), y: radius * Math.sin(angle) });
  });
}

// A weak pull to the centre first lets the graph untangle, and a strong one then packs it.
function placeByForces(nodes, links) {
  const room = Math.min(16 + d3.mean(nodes, (node) => node.width) / 4, 40);
  // A page has more height than width to spare, so a graph that needs much room is drawn tall.
  const narrowness = Math.min(
    Math.max((nodes.length * room ** 2) / 1.1e5, 0.5),
    nodes.length > 400 ? 1 : 2.5,
  );
  const simulation = d3
    .forceSimulation(nodes)
    .force(
      "link",
      d3
        .forceLink(links)
        .distance(1.6 * room)
        .iterations(2),
    )
    .force("repulsion", d3.forceManyBody().strength(-9 * room))
    .force("x", d3.forceX().strength(0.03 * narrowness))
    .force("y", d3.forceY().strength(0.03))
    .alphaDecay(0.008)
    .velocityDecay(0.2)
    .stop();
  const ticks = nodes.length > 400 ? 80 : 250;
  simulation.tick(ticks);
  simulation
    .force("x", d3.forceX().strength(0.16 * narrowness))
    .force("y", d3.forceY().strength(0.16))
    .force("collision", d3.forceCollide(room))
    .velocityDecay(0.4)
    .alpha(0.4)
    .alphaDecay(4 / ticks)
    .tick(ticks);
}

function overlaps(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxAround(x, y, width, height) {
  return {
    x,
    y,
    left: x - width / 2,
    right: x + width / 2,
    top: y - height / 2,
    bottom: y + height / 2,
  };
}

// Each label takes the free side of its node that is furthest from the directions in `node.busy`.
function placeLabels(nodes, radius, height) {
  const taken = nodes.map((node) => boxAround(node.x, node.y, 2 * radius, 2 * radius));
  for (const node of nodes) {
    const sides = d3.range(8).map((step) => {
      const angle = (step * Math.PI) / 4;
      const [across, down] = [Math.cos(angle), Math.sin(angle)];
      const x = node.x + across * (radius + 4) + (Math.round(across) * node.width) / 2;
      const y = node.y + down * (radius + 4) + (Math.round(down) * height) / 2;
      const box = boxAround(x, y, node.width, height);
      const crowding = d3.max(node.busy, (busy) => Math.cos(busy - angle)) ?? 0;
      return { box, cost: crowding + 3 * taken.filter((other) => overlaps(box, other)).length };
    });
    node.box = d3.least(sides, (side) => side.cost).box;
    taken.push(node.box);
  }
  return taken;
}

// The point on a link of a ring that is furthest from the other links.
function clearestPoint(link, links) {
  const span = ({ source, target }) => [target.x - source.x, target.y - source.y];
  const distance = ({ x, y }, other) => {
    const [across, down] = span(other);
    return (
      Math.abs(down * (x - other.source.x) - across * (y - other.source.y)) /
      Math.hypot(across, down)
    );
  };
  const [across, down] = span(link);
  const others = links.filter((other) => other !== link);
  const points = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].map((share) => ({
    x: link.source.x + share * across,
    y: link.source.y + share * down,
  }));
  return d3.greatest(points, (point) =>
    Math.min(30, ...others.map((other) => distance(point, other))),
  );
}

// Nodes have the `width` of their label, and get `x`, `y` and their label's `box`. Links have a
// `source` and a `target` node. Returns the bounds of it all.
function layOutGraph(nodes, links, { isRing, radius, labelHeight }) {
  const direction = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
  if (isRing) {
    placeOnRing(nodes);
    nodes.forEach((node) => (node.busy = [direction(node, { x: 0, y: 0 })]));
  } else {
    placeByForces(nodes, links);
    nodes.forEach((node) => (node.busy = []));
    for (const { source, target } of links) {
      source.busy.push(direction(source, target));
      target.busy.push(direction(target, source));
    }
  }
  const boxes = placeLabels(nodes, radius, labelHeight);
  const [left, top] = [d3.min(boxes, (box) => box.left), d3.min(boxes, (box) => box.top)];
  const [right, bottom] = [d3.max(boxes, (box) => box.right), d3.max(boxes, (box) => box.bottom)];
  return { left, top, width: right - left, height: bottom - top };
}
