// Rust's standard library gets random numbers from ProcessPrng, which Wine 8 lacks. This is for the tests alone.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length)
{
    return RtlGenRandom(bytes, (ULONG)length);
}
