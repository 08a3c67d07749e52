// Whose code a thread is running, and how bindings are called.

#include "lapi.h"
#include "lgc.h"

#include <string.h>

// Among a call frame's flags, which every new call clears.
constexpr unsigned kWasSampled = 1 << 7;

static TString* chunkOf(CallInfo* frame)
{
    return isLua(frame) ? ci_func(frame)->l.p->source : nullptr;
}

TString* orrery::runningChunk(lua_State* L)
{
    for (CallInfo* frame = L->ci; frame > L->base_ci; frame--)
        if (TString* chunk = chunkOf(frame))
            return chunk;
    return nullptr;
}

int orrery::skipOwnFrames(lua_State* L, int level)
{
    auto isOwn = [](TString* chunk)
    {
        return chunk && strncmp(getstr(chunk), "=[orrery]", 9) == 0;
    };
    int depth = int(L->ci - L->base_ci);
    if (level >= 0 && level < depth && isOwn(chunkOf(L->ci - level)))
        while (level < depth && (!isLua(L->ci - level) || isOwn(chunkOf(L->ci - level))))
            level++;
    return level;
}

extern "C" const char* orrery_running_chunk(lua_State* L)
{
    TString* chunk = orrery::runningChunk(L);
    return chunk ? getstr(chunk) : nullptr;
}

extern "C" const char* orrery_sample_lasting_chunk(lua_State* L)
{
    for (CallInfo* frame = L->ci; frame > L->base_ci; frame--)
    {
        if (TString* chunk = chunkOf(frame); chunk && frame->flags & kWasSampled)
            return getstr(chunk);
        frame->flags |= kWasSampled;
    }
    return nullptr;
}

extern "C" int orrery_owner(lua_State* L)
{
    return L->owner;
}

extern "C" void orrery_set_owner(lua_State* L, int owner, uint8_t memoryCategory)
{
    L->owner = owner;
    L->activememcat = memoryCategory;
}

extern "C" void orrery_allow_direct_calls(lua_State* L, int index)
{
    clvalue(luaA_toobject(L, index))->preload = orrery::kHasDirectEntry;
}

extern "C" bool orrery_text_to_number(const char* text, double* number)
{
    return luaO_str2d(text, number);
}
