struct float4 { int: i32, kernel: i32, _pad0: vec3i, é: i32, u00e9: i32, float4: i32 }
struct FILE { e: float4, constructor: i32 }
struct Item { Item: i32 }
struct u32 { low: i32, high: i32 }
struct array2_i32 { only: i32 }

@group(0) @binding(0) var<storage> inp: array<i32>;
@group(0) @binding(1) var<storage, read_write> outp: array<i32>;

var<private> threadIdx = 1;
var<workgroup> local: FILE;

fn printf(global: i32, device: i32) -> i32 { return global - device + threadIdx; }
fn entry() -> i32 { let outp_length = 4; let result = outp_length + inp[1]; let threadIdx = printf(result, 2); return threadIdx; }
fn 𝑓(Δ: i32) -> i32 { return Δ * 2; }

@compute @workgroup_size(1)
fn main() {
  let x = inp[1];
  {
    let x = x + 1;
    let x_2 = x * 3;
    { let x = x + x_2; outp[0] = x; }
  }
  let INT_MAX = 1; let M_PI = 2; let errno = 3; let NAN = 4; let half = 5; let uint = 6; let a__b = 7; let a_b = 8;
  let rint = 9; let divide_i32 = 10; let fn_entry = 11; let t1 = 12; let min = 13; let _x = 14; let as_int = 15;
  let thread = 16; let Item = Item(17); let barrier = 18; let int_ = 19; let cl_khr_fp64 = 20;
  local = FILE(float4(1, 2, vec3(3), 4, 5, 6), 7);
  workgroupBarrier();
  outp[1] = INT_MAX + M_PI * errno + NAN * half + uint * a__b + a_b * rint + divide_i32 / x + fn_entry * entry();
  outp[2] = t1 * min + _x * as_int + thread * Item.Item + barrier * int_ + cl_khr_fp64 + i32(round(f32(x)));
  outp[3] = array(u32(1, 2), u32(3, 4))[x & 1].high + i32(array(5u, 6u)[x & 1]);
  outp[4] = array(array2_i32(7))[0].only + array(array(x, 8))[0][1];
  outp[min] = local.e.é * 10 + local.e.u00e9 + 𝑓(local.e.int + local.e._pad0.z + local.constructor);
}
