// Compiling a function to machine code when it is first called. Most of a game's functions are not called as it starts,
// and many never are.

#include "lapi.h"
#include "lbytecode.h"
#include "lgc.h"

const Instruction orrery::kUncompiledEntry = LOP_NATIVECALL;

static void markUncompiled(Proto* prototype)
{
    // The top level of a file is cold unless it has a loop.
    if (!(prototype->flags & LPF_NATIVE_COLD))
        prototype->codeentry = &orrery::kUncompiledEntry;
    for (int index = 0; index < prototype->sizep; index++)
        markUncompiled(prototype->p[index]);
}

extern "C" void orrery_compile_at_first_calls(lua_State* L, int index, void (*compile)(lua_State*))
{
    L->global->cb.compile = compile;
    markUncompiled(clvalue(luaA_toobject(L, index))->l.p);
}

bool orrery::compileRunningFunction(lua_State* L)
{
    Proto* prototype = L->ci->p;
    L->ci->savedpc = prototype->codeentry = prototype->code;
    L->global->cb.compile(L);
    return prototype->execdata != nullptr;
}
