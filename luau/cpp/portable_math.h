// Points Luau at routines that give the same bits on every system, in place of the C library's. All of Luau includes it.
#pragma once

// These come first, so that the renaming below does not reach them.
#include <algorithm>
#include <cmath>
#include <math.h>
#include <stdint.h>

// The functions are in `src/portable_math.rs`.
extern "C"
{
    double orrery_acos(double), orrery_asin(double), orrery_atan(double), orrery_atan2(double, double);
    double orrery_cos(double), orrery_sin(double), orrery_tan(double);
    double orrery_cosh(double), orrery_sinh(double), orrery_tanh(double);
    double orrery_exp(double), orrery_pow(double, double);
    double orrery_log(double), orrery_log2(double), orrery_log10(double);
}

#define acos orrery_acos
#define asin orrery_asin
#define atan orrery_atan
#define atan2 orrery_atan2
#define cos orrery_cos
#define sin orrery_sin
#define tan orrery_tan
#define cosh orrery_cosh
#define sinh orrery_sinh
#define tanh orrery_tanh
#define exp orrery_exp
#define pow orrery_pow
#define log orrery_log
#define log2 orrery_log2
#define log10 orrery_log10

namespace orrery
{

// Processors disagree on the sign of a NaN, so it is dropped wherever a script could see it.
inline double plainNan(double number)
{
    return number == number ? number : double(NAN);
}

// C++ leaves a conversion that is out of range undefined. These give what an x86 processor does.
inline int toInt32(double number)
{
    return number > -2147483649.0 && number < 2147483648.0 ? int(number) : INT32_MIN;
}

inline int64_t toInt64(double number)
{
    return number >= -9223372036854775808.0 && number < 9223372036854775808.0 ? int64_t(number) : INT64_MIN;
}

} // namespace orrery
