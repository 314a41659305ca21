@group(0) @binding(0) var<uniform> inp: Table;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

struct Table { row: u32, lane: u32, rows: array<vec4<u32>, 1000> }
@compute @workgroup_size(1)
fn main() {
  outp[0] = inp.rows[inp.row][inp.lane];
}
