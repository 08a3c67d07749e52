//! The routines that Luau calls in place of the C library's, whose last bits differ from system to system.

macro_rules! export {
    ($($name:ident($($argument:ident),*)),* $(,)?) => {$(
        // SAFETY: no other symbol starts with `orrery_` and has this name.
        #[unsafe(export_name = concat!("orrery_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            libm::$name($($argument),*)
        }
    )*};
}

export!(acos(x), asin(x), atan(x), atan2(y, x), cos(x), sin(x), tan(x), cosh(x), sinh(x), tanh(x));
export!(exp(x), pow(x, y), log(x), log2(x), log10(x));
