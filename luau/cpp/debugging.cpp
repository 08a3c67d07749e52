// Tells a debugger of each line that starts and of each error, and answers its questions about the stack.

#include "Luau/BytecodeUtils.h"
#include "lapi.h"
#include "ldebug.h"
#include "lgc.h"

#include <string.h>

static bool isScript(CallInfo* frame)
{
    return isLua(frame) && strncmp(getstr(frame->p->source), "=[orrery]", 9) != 0;
}

static void beforeInstruction(lua_State* L, lua_Debug* place)
{
    CallInfo* frame = L->ci;
    if (int(frame->flags >> orrery::kLineShift) == place->currentline)
        return;
    frame->flags = (frame->flags & ((1 << orrery::kLineShift) - 1)) | unsigned(place->currentline) << orrery::kLineShift;
    if (isScript(frame))
        L->global->cb.online(L, getstr(frame->p->source), place->currentline);
}

extern "C" void orrery_watch_lines(lua_State* L, void (*onLine)(lua_State*, const char*, int), void (*onError)(lua_State*))
{
    lua_Callbacks& callbacks = L->global->cb;
    callbacks.debugstep = beforeInstruction, callbacks.online = onLine, callbacks.onerror = onError;
    L->global->mainthread->singlestep = true;
}

extern "C" bool orrery_is_first_of_line(lua_State* L)
{
    Proto* prototype = L->ci->p;
    int now = pcRel(L->ci->savedpc, prototype), line = luaG_getline(prototype, now);
    for (int at = 0; at < now; at += Luau::getOpLength(LuauOpcode(LUAU_INSN_OP(prototype->code[at]))))
        if (luaG_getline(prototype, at) == line && LUAU_INSN_OP(prototype->code[at]) != LOP_PREPVARARGS)
            return false;
    return true;
}

extern "C" bool orrery_is_entering(lua_State* L)
{
    return pcRel(L->ci->savedpc, L->ci->p) == (L->ci->p->is_vararg ? 1 : 0);
}

extern "C" int orrery_script_depth(lua_State* L)
{
    int depth = 0;
    for (CallInfo* frame = L->ci; frame > L->base_ci; frame--)
        depth += isScript(frame);
    return depth;
}

extern "C" uint64_t orrery_coroutine_body(lua_State* L)
{
    CallInfo* first = L->base_ci + 1;
    if (L == L->global->mainthread || first > L->ci)
        return 0;
    return isLua(first) ? uint64_t(first->p->source->hash) << 32 | unsigned(first->p->linedefined + 1) : 1;
}

extern "C" bool orrery_is_error_caught(lua_State* L)
{
    // There is no room left to look at a stack that has overflowed.
    if (L->nCcalls > LUAI_MAXCCALLS - 40 || L->ci - L->base_ci > LUAI_MAXCALLS - 40)
        return true;
    for (CallInfo* frame = L->ci; frame > L->base_ci; frame--)
    {
        // The guard round a mod's patch reports what it catches.
        bool isGuard = isLua(frame - 1) && strcmp(getstr(frame[-1].p->source), "=[orrery] guard") == 0;
        if (!isLua(frame) && frame->flags & LUA_CALLINFO_HANDLE)
            return !isGuard;
        // So does the runtime, where a function of the API has called a handler.
        Closure* closure = ci_func(frame);
        if (frame != L->ci && closure->isC && closure->nupvalues > 0 && ttisuserdata(closure->c.upvals))
            return false;
    }
    return false;
}
