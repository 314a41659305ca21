/**
 * Users' names, kept wherever the target allows. They are printed between marks, and settled once the whole
 * text exists: only then is it known which of the target's functions they must not hide.
 */

/** One list for all targets, so that a name is the same in each. */
const KEYWORDS = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
  const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new noexcept not
  not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
  return short signed sizeof static static_assert static_cast struct switch template this thread_local throw
  true try typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq
  co_await co_return co_yield main complex imaginary I errno stdin stdout stderr linux unix i386
  math_errhandling global local constant kernel generic pipe read_only write_only read_write uniform vec_step
  addrspace_cast printf threadIdx blockIdx blockDim gridDim warpSize dim3
  metal device thread threadgroup threadgroup_imageblock ray_data object_data vertex fragment
  mem_flags simd_vote`.split(/\s+/),
);

const RESERVED_PATTERNS = [
  /^(packed_)?(bool|u?char|u?short|u?int|u?long|u?longlong|half|bfloat|float|double|quad)(\d+(x\d+)?)?$/,
  /_t$/,
  /^(cl|cles|cuda|atomic|memory_order|memory_scope|pocl|st|sa|si|sched)_/,
  /^cuda[A-Z]/,
  // What may be a macro: capitals throughout, or before an underscore.
  /^[A-Z][A-Z0-9]{2,}$/,
  /^[A-Z][A-Z0-9]*_/,
];

/** Plain words that the targets' libraries declare as functions. A variable may hide one, but a kernel cannot. */
const LIBRARY_FUNCTIONS = new Set(
  `abs acos acosh all any asin asinh atan atan2 atanh barrier bitselect cbrt ceil clamp clock clz copysign cos
  cosh cospi cross ctz degrees distance div dot erf erfc exit exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin
  fmod fract free frexp gamma hadd hypot ilogb isfinite isinf isnan isnormal ldexp length lgamma log log10 log1p
  log2 logb mad malloc max memcpy memset min mix modf nan nextafter norm normalize popcount pow pown powr
  prefetch radians rand random remainder remquo rhadd rint rootn rotate round rsqrt saturate select shuffle
  shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma time trunc
  upsample assert clock64 cyl_bessel_i0 cyl_bessel_i1 erfcinv erfcx erfinv fdivide j0 j1 jn labs llabs llmax llmin
  llrint llround lrint lround nearbyint norm3d norm4d normcdf normcdfinv rcbrt rhypot rnorm rnorm3d rnorm4d
  scalbln scalbn sincospi ullmax ullmin umax umin y0 y1 yn std abs_diff acospi add_sat asinpi atan2pi atanpi isequal
  isgreater isgreaterequal isless islessequal islessgreater isnotequal isordered isunordered lgamma_r mad24 mad_hi
  mad_sat maxmag minmag mul24 mul_hi sub_sat mem_fence read_mem_fence write_mem_fence wait_group_events
  async_work_group_copy async_work_group_strided_copy work_group_barrier`.split(/\s+/),
);

/** The same, for OpenCL's families of functions. */
const LIBRARY_FAMILIES = [
  /^(native|half)_(cos|divide|exp\d*|log\d*|powr|recip|r?sqrt|sin|tan)$/,
  /^fast_(distance|length|normalize)$/,
  /^v(load|store)([2348]|16|a?_half\d*(_rt[enpz])?)$/,
  /^(as|convert)_(u?char|u?short|u?int|u?long|half|float|double)\d*(_sat)?(_rt[enpz])?$/,
  /^get_((global|local|sub_group)_(id|size)|global_offset|group_id|num_groups|work_dim)$/,
  /^atom_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)$/,
  /^(read|write)_image(f|h|u?i)$/,
];

export function canNameKernel(name: string): boolean {
  // CUDA's functions of floats end in `f`.
  const isTaken =
    [name, name.replace(/f$/, '')].some((each) => LIBRARY_FUNCTIONS.has(each)) ||
    LIBRARY_FAMILIES.some((family) => family.test(name));
  return /^[A-Za-z]\w*$/.test(name) && !isReserved(name) && !isTaken;
}

/** No keyword or macro of a target ends in one underscore, unless it also starts with one. */
export function isReserved(name: string): boolean {
  return (
    !name.endsWith('_') && (KEYWORDS.has(name) || RESERVED_PATTERNS.some((pattern) => pattern.test(name)))
  );
}

/** ASCII, and free of the leading and doubled underscores that C and C++ keep for themselves. */
export function plainName(name: string): string {
  return name
    .replace(/\W/gu, (character) => `u${character.codePointAt(0)!.toString(16).padStart(4, '0')}`)
    .replace(/^_/, 'u_')
    .replace(/__+/g, '_');
}

/** The first of `name`, `name_`, `name_2_`, ... that is free. */
export function freeName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  const stem = name.replace(/_$/, '');
  for (let n = 1; isTaken(candidate); n++) candidate = n === 1 ? `${stem}_` : `${stem}_${n}_`;
  return candidate;
}

const MARKED = /«([^»]*)»/g;

export function userName(name: string): string {
  return `«${name}»`;
}

export function calledNames(text: string): string[] {
  return [...text.matchAll(/\b(\w+)[(<]/g)].map((match) => match[1]!);
}

/** Replaces the marked names, distinct ones by distinct identifiers, none of which is in `defined`. */
export function settleNames(text: string, defined: Iterable<string>): string {
  const taken = new Set([...defined, ...calledNames(text)]);
  const isTaken = (name: string): boolean => taken.has(name) || isReserved(name);
  const wanted = [...new Set([...text.matchAll(MARKED)].map((match) => match[1]!))];
  const usable = wanted.filter((name) => plainName(name) === name && !isTaken(name));
  const settled = new Map<string, string>();
  for (const name of new Set([...usable, ...wanted])) {
    settled.set(name, freeName(plainName(name), isTaken));
    taken.add(settled.get(name)!);
  }
  return text.replace(MARKED, (_, name: string) => settled.get(name)!);
}
