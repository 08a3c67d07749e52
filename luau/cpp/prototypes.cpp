#include "prototypes.h"

#include "Luau/BytecodeUtils.h"
#include "lfunc.h"
#include "lmem.h"
#include "lstring.h"
#include "ltable.h"
#include "lualib.h"

#include <algorithm>

namespace orrery
{

static LuauOpcode opcodeAt(Proto* prototype, int offset)
{
    return LuauOpcode(LUAU_INSN_OP(prototype->code[offset]));
}

static int after(Proto* prototype, int offset)
{
    return offset + Luau::getOpLength(opcodeAt(prototype, offset));
}

// Returns an instruction without the operand that the VM writes its guesses or its counts into.
static Instruction asCompiled(Instruction instruction)
{
    switch (LUAU_INSN_OP(instruction))
    {
    case LOP_GETGLOBAL:
    case LOP_SETGLOBAL:
    case LOP_GETTABLEKS:
    case LOP_SETTABLEKS:
    case LOP_NAMECALL:
        return instruction & 0x00ffffff;
    case LOP_COVERAGE:
        return LOP_COVERAGE;
    default:
        return instruction;
    }
}

template<typename T>
static uint64_t mix(uint64_t hash, T value)
{
    return mixBytes(hash, &value, sizeof value);
}

static uint64_t mixText(uint64_t hash, TString* text)
{
    return mixBytes(mix(hash, text->len), getstr(text), text->len);
}

// An import's value is left out, since the instruction names it, and a table's keys and values are constants too.
static uint64_t mixConstant(uint64_t hash, const TValue* constant)
{
    if (ttisstring(constant))
        return mixText(hash, tsvalue(constant));
    if (ttisvector(constant))
        return mixBytes(hash, vvalue(constant), 3 * sizeof(float));
    return ttisnumber(constant) ? mix(hash, nvalue(constant)) : hash;
}

uint64_t fingerprintOf(Proto* prototype)
{
    if (isStandIn(prototype))
        return prototype->cost;
    uint8_t sizes[] = {prototype->numparams, prototype->is_vararg, prototype->maxstacksize, prototype->nups};
    uint64_t hash = mixBytes(kEmptyHash, sizes, sizeof sizes);
    std::vector<bool> isImport(prototype->sizek);
    for (int at = 0; at < prototype->sizecode; at = after(prototype, at))
    {
        hash = mix(hash, asCompiled(prototype->code[at]));
        if (after(prototype, at) > at + 1)
            hash = mix(hash, prototype->code[at + 1]);
        if (opcodeAt(prototype, at) == LOP_GETIMPORT)
            isImport[LUAU_INSN_D(prototype->code[at])] = true;
    }
    for (int at = 0; at < prototype->sizek; at++)
        if (!isImport[at])
            hash = mixConstant(hash, &prototype->k[at]);
    for (int at = 0; at < prototype->sizeupvalues; at++)
        hash = mixText(hash, prototype->upvalues[at]);
    return hash;
}

void gatherPrototypes(Proto* prototype, std::vector<Proto*>& all)
{
    all.push_back(prototype);
    for (int child = 0; child < prototype->sizep; child++)
        gatherPrototypes(prototype->p[child], all);
}

static bool hasNames(Proto* prototype, const FunctionDescription& wanted)
{
    return (prototype->debugname ? prototype->debugname == wanted.name : wanted.name->len == 0) &&
           prototype->nups == wanted.upvalues.size() && prototype->sizeupvalues == prototype->nups &&
           std::equal(wanted.upvalues.begin(), wanted.upvalues.end(), prototype->upvalues);
}

Proto* findFunction(const FunctionDescription& wanted, const std::vector<Proto*>& chunk)
{
    Proto *same = nullptr, *inPlace = nullptr, *namesake = nullptr;
    int namesakes = 0;
    for (Proto* prototype : chunk)
    {
        if (!hasNames(prototype, wanted))
            continue;
        bool hasNumber = prototype->bytecodeid == wanted.number;
        if ((!same || hasNumber) && fingerprintOf(prototype) == wanted.fingerprint)
            same = prototype;
        if (hasNumber && prototype->linedefined == wanted.line)
            inPlace = prototype;
        namesake = prototype, namesakes++;
    }
    return same ? same : inPlace ? inPlace : namesakes == 1 && wanted.name->len > 0 ? namesake : nullptr;
}

static int throwLost(lua_State* L)
{
    Proto* standIn = L->ci[-1].p;
    luaL_where(L, 2);
    lua_pushfstring(L, "this function, from line %d of %s, could not be carried over from the saved game", standIn->linedefined, getstr(standIn->source) + 1);
    lua_concat(L, 2);
    lua_error(L);
}

bool isStandIn(Proto* prototype)
{
    return prototype->sizek == 1 && iscfunction(prototype->k) && clvalue(prototype->k)->c.f == throwLost;
}

Proto* makeStandIn(lua_State* L, const FunctionDescription& lost)
{
    // It calls its one constant.
    const Instruction code[] = {LOP_LOADK, LOP_CALL | 1 << 16 | 1 << 24, LOP_RETURN | 1 << 16};
    Closure* thrower = luaF_newCclosure(L, 0, L->gt);
    thrower->c.f = throwLost;

    Proto* standIn = luaF_newproto(L);
    standIn->source = lost.chunk;
    standIn->debugname = lost.name->len > 0 ? lost.name : nullptr;
    standIn->linedefined = lost.line;
    standIn->bytecodeid = lost.number;
    standIn->cost = lost.fingerprint;
    standIn->maxstacksize = 1;
    standIn->codeentry = standIn->code = luaM_newarray(L, std::size(code), Instruction, standIn->memcat);
    standIn->sizecode = int(std::copy_n(code, std::size(code), standIn->code) - standIn->code);
    standIn->k = luaM_newarray(L, 1, TValue, standIn->memcat);
    standIn->k[0] = valueOf(obj2gco(thrower));
    standIn->sizek = 1;
    standIn->upvalues = luaM_newarray(L, lost.upvalues.size(), TString*, standIn->memcat);
    std::copy(lost.upvalues.begin(), lost.upvalues.end(), standIn->upvalues);
    standIn->sizeupvalues = standIn->nups = uint8_t(lost.upvalues.size());
    return standIn;
}

std::vector<bool> assignedUpvalues(Proto* prototype)
{
    std::vector<bool> assigned(prototype->nups), inChild;
    size_t captured = 0;
    for (int at = 0; at < prototype->sizecode; at = after(prototype, at))
    {
        Instruction instruction = prototype->code[at];
        switch (opcodeAt(prototype, at))
        {
        case LOP_SETUPVAL:
            assigned[LUAU_INSN_B(instruction)] = true;
            break;
        case LOP_NEWCLOSURE:
            inChild = assignedUpvalues(prototype->p[LUAU_INSN_D(instruction)]), captured = 0;
            break;
        case LOP_DUPCLOSURE:
            inChild = assignedUpvalues(clvalue(&prototype->k[LUAU_INSN_D(instruction)])->l.p), captured = 0;
            break;
        case LOP_CAPTURE:
            if (inChild[captured++] && LUAU_INSN_A(instruction) == LCT_UPVAL)
                assigned[LUAU_INSN_B(instruction)] = true;
            break;
        default:
            break;
        }
    }
    return assigned;
}

bool startsInstruction(Proto* prototype, int offset)
{
    int at = 0;
    while (at < offset && at < prototype->sizecode)
        at = after(prototype, at);
    return at == offset && at < prototype->sizecode;
}

} // namespace orrery
