// What the patched VM calls. `build/patches.rs` has the places.
#pragma once

#include "lobject.h"
#include "lstate.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define ORRERY_HAS_SSE2
#endif

namespace orrery
{

// Set among the collector's marks once an object has a serial number.
constexpr uint8_t kHasSerial = 1 << 4;
// Set on the tables and functions of the API, whose serial numbers are hashes of their names.
constexpr uint8_t kIsBuiltIn = 1 << 5;
// Set on an object that has been restored in place, to a time before it got its serial number. It keeps the number, by
// which a test's own tables may hold it, but its next use counts as its first did.
constexpr uint8_t kIsDueSerial = 1 << 6;

// A call frame's flags hold the line that the debugger last saw in it, from this bit up.
constexpr int kLineShift = 8;

// FNV-1a, whose hashes are in saved games and so must never change.
constexpr uint64_t kEmptyHash = 0xcbf29ce484222325u;

inline uint64_t mixBytes(uint64_t hash, const void* bytes, size_t length)
{
    for (size_t at = 0; at < length; at++)
        hash = (hash ^ static_cast<const uint8_t*>(bytes)[at]) * 0x100000001b3u;
    return hash;
}

// Past this many bytes of script memory, weak tables lose their entries as soon as the collector finds them.
constexpr size_t kMemoryForWeakEntries = size_t(512) << 20;

// Where an object keeps its serial number. Scripts can reach no kind of object but these and strings.
inline uint64_t& serialField(GCObject* object)
{
    switch (object->gch.tt)
    {
    case LUA_TTABLE:
        return object->h.serial;
    case LUA_TFUNCTION:
        return object->cl.serial;
    case LUA_TTHREAD:
        return object->th.serial;
    case LUA_TBUFFER:
        return object->buf.serial;
    default:
        return object->u.serial;
    }
}

// An object with no serial number is a key of no table, so any hash will do for looking it up.
inline uint32_t keyHash(GCObject* object)
{
    return object->gch.marked & kHasSerial ? uint32_t(serialField(object) * 0x9e3779b97f4a7c15u >> 32) : 0;
}

// Returns the bits that a handle is hashed by: its slot, in the low 20 bits, mixed with its generation above them. They
// decide the order of `pairs`, and so must never change.
inline void* spreadHandle(void* handle)
{
    uint32_t bits = uint32_t(uintptr_t(handle));
    return reinterpret_cast<void*>(uintptr_t((bits & 0xfffff) ^ (bits >> 20) * 0x9e3779b1u));
}

// Gives a key that is about to be inserted its serial number, if it needs one.
void prepareKey(lua_State* L, const TValue* key);

// What `tostring` shows as the address of the value at an index.
uint64_t printedAddress(lua_State* L, int index, const void* pointer);

void freeSerials(lua_State* L);

// The collector marks the key of an entry that was set to nil as dead. Luau would then put that key in another place
// if it came back, and the order of `pairs` would depend on when the collector ran. So a dead key keeps a fingerprint,
// by which it gets its old place again.
void killKey(LuaNode* node);

// Returns the value's slot if `key` is among the dead keys in the chain that starts at `node`, and otherwise null.
TValue* reviveKey(lua_State* L, LuaTable* table, LuaNode* node, const TValue* key);

// Returns the dead key that stands for `key` in the chain that starts at `node`, or null.
LuaNode* findDeadKey(LuaNode* node, const TValue* key);

// Two of Luau's private functions: where a key's chain starts, and giving an empty table its array and its nodes.
LuaNode* mainNode(const LuaTable* table, const TValue* key);
void allocateParts(lua_State* L, LuaTable* table, int arraySize, int nodes);

// Weak tables hold on to their entries, except in `orrery_clear_weak_tables` and when memory runs short.
inline bool clearsWeakTables(global_State* g)
{
    return g->cb.clearsweaktables || g->totalbytes > kMemoryForWeakEntries;
}

// Lets the time limit stop a library function that is in a long loop.
inline void allowInterrupt(lua_State* L)
{
    if (void (*interrupt)(lua_State*, int) = L->global->cb.interrupt)
        interrupt(L, -1);
}

inline void setVector(TValue* value, float x, float y, float z)
{
#ifdef ORRERY_HAS_SSE2
    __m128 high = _mm_unpacklo_ps(_mm_set_ss(z), _mm_castsi128_ps(_mm_cvtsi32_si128(LUA_TVECTOR)));
    _mm_storeu_ps(reinterpret_cast<float*>(value), _mm_movelh_ps(_mm_unpacklo_ps(_mm_set_ss(x), _mm_set_ss(y)), high));
#else
    float* parts = value->value.v;
    parts[0] = x, parts[1] = y, parts[2] = z;
    value->tt = LUA_TVECTOR;
#endif
}

// The name of the chunk of the innermost Lua function that is running on a thread, or null.
TString* runningChunk(lua_State* L);

// If the function at a level of the stack is in the runtime's own Lua, returns the level of the script that called it.
int skipOwnFrames(lua_State* L, int level);

// What a function's `codeentry` points at until its first call. See `orrery_compile_at_first_calls`.
extern const Instruction kUncompiledEntry;

// Returns where the interpreter takes up the running function.
inline const Instruction* nextInstruction(const CallInfo* frame)
{
    bool isFirstCall = frame->p->codeentry == &kUncompiledEntry && frame->savedpc == frame->p->code;
    return isFirstCall ? &kUncompiledEntry : frame->savedpc;
}

// Compiles the function that has just been called. If that fails, as for a huge one, it is interpreted from then on.
bool compileRunningFunction(lua_State* L);

// In a C closure's `preload` field, which only Lua closures use. See `orrery_allow_direct_calls`.
constexpr uint8_t kHasDirectEntry = 2;

} // namespace orrery
