// graph-search: Dijkstra's shortest paths with a binary heap, from several starts in a graph of `size` nodes.
const STARTS: usize = 12;
const FAR: u64 = 1 << 62;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

struct Edge {
    to: u32,
    weight: u32,
}

// The edges of node n are those from firsts[n] up to firsts[n + 1].
struct Graph {
    firsts: Vec<usize>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Visit {
    distance: u64,
    node: usize,
}

struct Heap {
    items: Vec<Visit>,
}

impl Heap {
    fn push(&mut self, visit: Visit) {
        let mut at = self.items.len();
        self.items.push(visit);
        while at > 0 {
            let parent = (at - 1) / 2;
            if self.items[parent].distance <= visit.distance {
                break;
            }
            self.items[at] = self.items[parent];
            at = parent;
        }
        self.items[at] = visit;
    }

    fn pop(&mut self) -> Option<Visit> {
        let nearest = *self.items.first()?;
        let last = self.items.pop()?;
        let count = self.items.len();
        let mut at = 0;
        while 2 * at + 1 < count {
            let mut child = 2 * at + 1;
            if child + 1 < count && self.items[child + 1].distance < self.items[child].distance {
                child += 1;
            }
            if last.distance <= self.items[child].distance {
                break;
            }
            self.items[at] = self.items[child];
            at = child;
        }
        if count > 0 {
            self.items[at] = last;
        }
        Some(nearest)
    }
}

fn random_graph(size: usize) -> Graph {
    let mut random = Random { state: 1 };
    let mut graph = Graph { firsts: Vec::with_capacity(size + 1), edges: Vec::with_capacity(8 * size) };
    for _ in 0..size {
        graph.firsts.push(graph.edges.len());
        for _ in 0..2 + random.below(7) {
            let to = random.below(size as u64) as u32;
            graph.edges.push(Edge { to, weight: (1 + random.below(1000)) as u32 });
        }
    }
    graph.firsts.push(graph.edges.len());
    graph
}

fn search(graph: &Graph, start: usize, distances: &mut [u64], heap: &mut Heap) {
    distances.fill(FAR);
    distances[start] = 0;
    heap.push(Visit { distance: 0, node: start });
    while let Some(visit) = heap.pop() {
        if visit.distance > distances[visit.node] {
            continue;
        }
        for edge in &graph.edges[graph.firsts[visit.node]..graph.firsts[visit.node + 1]] {
            let to = edge.to as usize;
            let distance = visit.distance + u64::from(edge.weight);
            if distance < distances[to] {
                distances[to] = distance;
                heap.push(Visit { distance, node: to });
            }
        }
    }
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let graph = random_graph(size);
    let mut distances = vec![FAR; size];
    let mut heap = Heap { items: Vec::with_capacity(graph.edges.len() + 1) };
    let mut total = 0;
    for start in 0..STARTS {
        search(&graph, start % size, &mut distances, &mut heap);
        total += distances.iter().filter(|&&distance| distance != FAR).sum::<u64>();
    }
    println!("{total}");
}
