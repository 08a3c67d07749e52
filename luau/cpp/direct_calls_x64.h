// Native code that calls a binding with no call frame, which is most of what such a call would cost.
#pragma once

#include "hooks.h"

namespace orrery
{

// Emits the direct call as it is constructed. The ordinary call that is emitted next is then skipped if that succeeded.
class DirectCall
{
    using Builder = Luau::CodeGen::X64::AssemblyBuilderX64;

public:
    DirectCall(Luau::CodeGen::X64::IrRegAllocX64& regs, Builder& build, int ra, int nparams, int nresults)
        : build(build)
    {
        using namespace Luau::CodeGen;
        using namespace Luau::CodeGen::X64;
        const OperandX64 top = qword[rState + offsetof(lua_State, top)];

        Label ordinary;
        build.cmp(luauRegTag(ra), LUA_TFUNCTION);
        build.jcc(ConditionX64::NotEqual, ordinary);
        build.mov(rax, luauRegValue(ra));
        build.cmp(byte[rax + offsetof(Closure, preload)], kHasDirectEntry);
        build.jcc(ConditionX64::NotEqual, ordinary);

        regs.takeReg(rax, kInvalidInstIdx);
        IrCallWrapperX64 call(regs, build);
        call.addArgument(SizeX64::qword, luauRegAddress(ra));
        call.addArgument(SizeX64::qword, nparams == LUA_MULTRET ? top : luauRegAddress(ra + 1 + nparams));
        call.call(qword[rax + (offsetof(Closure, c.upvals) + sizeof(TValue))]);
        build.test(eax, eax);
        build.jcc(ConditionX64::Less, ordinary);

        for (int result = 0; result < nresults; result++)
        {
            Label isThere;
            build.cmp(eax, result);
            build.jcc(ConditionX64::Greater, isThere);
            build.mov(luauRegTag(ra + result), LUA_TNIL);
            build.setLabel(isThere);
        }
        if (nresults == LUA_MULTRET)
        {
            build.shl(eax, kTValueSizeLog2);
            build.lea(rax, addr[rBase + rax + ra * sizeof(TValue)]);
            build.mov(top, rax);
        }
        else if (nparams == LUA_MULTRET)
        {
            build.mov(rax, qword[rState + offsetof(lua_State, ci)]);
            build.mov(rax, qword[rax + offsetof(CallInfo, top)]);
            build.mov(top, rax);
        }
        build.jmp(done);
        build.setLabel(ordinary);
    }

    ~DirectCall()
    {
        build.setLabel(done);
    }

private:
    Builder& build;
    Luau::CodeGen::Label done;
};

} // namespace orrery
