/** The type that the kernels are generic over. compile.mjs builds them once with f32 and once with f64. */
declare type Real = f32 | f64;
