#include "heap_layouts.h"

#include "lbytecode.h"
#include "ldo.h"
#include "lmem.h"
#include "lnumutils.h"
#include "ltable.h"
#include "prototypes.h"

#include <algorithm>

namespace orrery
{

// No sound table has a longer chain, unless a script has picked keys that collide. Checking one takes its square.
constexpr int kLongestChain = 256;

void resetTable(lua_State* L, LuaTable* table, int arraySize, int nodes)
{
    if (table->node != &luaH_dummynode)
        luaM_freearray(L, table->node, sizenode(table), LuaNode, table->memcat);
    if (table->array)
        luaM_freearray(L, table->array, table->sizearray, TValue, table->memcat);
    table->node = const_cast<LuaNode*>(&luaH_dummynode);
    table->array = nullptr;
    table->sizearray = table->lsizenode = table->nodemask8 = table->tmcache = 0;
    allocateParts(L, table, arraySize, nodes);
}

// Says whether the links make chains that end, and that neither meet nor reach a free node.
static bool hasSoundChains(LuaTable* table)
{
    static thread_local std::vector<bool> isLinked;
    int nodes = sizenode(table), chained = 0;
    isLinked.assign(nodes, false);
    for (int at = 0; at < nodes; at++)
    {
        int next = at + gnext(gnode(table, at));
        if (next == at)
            continue;
        if (next < 0 || next >= nodes || isLinked[next] || ttisnil(gkey(gnode(table, next))))
            return false;
        isLinked[next] = true;
    }
    // The nodes of a circle are those that no chain reaches.
    for (int at = 0; at < nodes; at++)
    {
        int length = !isLinked[at];
        for (LuaNode* node = gnode(table, at); length > 0 && gnext(node) != 0; node += gnext(node))
            length++;
        if (length > kLongestChain)
            return false;
        chained += length;
    }
    return chained == nodes;
}

static bool isKey(const TValue* key)
{
    return !ttisnil(key) && ttype(key) < LUA_TDEADKEY && luaO_rawequalObj(key, key);
}

static bool canFindEntries(lua_State* L, LuaTable* table)
{
    for (LuaNode* node = table->node; node < table->node + sizenode(table); node++)
    {
        TValue key, first;
        getnodekey(L, &key, node);
        if (ttisnil(gval(node)))
            continue;
        bool lacksSerial = iscollectable(&key) && !ttisstring(&key) && !(gcvalue(&key)->gch.marked & kHasSerial);
        if (!isKey(&key) || lacksSerial || luaH_get(table, &key) != gval(node))
            return false;
        LuaNode* head = mainNode(table, &key);
        getnodekey(L, &first, head);
        if (head != node && ttype(&first) != LUA_TDEADKEY && mainNode(table, &first) != head)
            return false;
    }
    return true;
}

void settleEntries(lua_State* L, LuaTable* table)
{
    if (table->node == &luaH_dummynode || (hasSoundChains(table) && canFindEntries(L, table)))
        return;
    std::vector<LuaNode> entries(table->node, table->node + sizenode(table));
    std::fill_n(table->node, entries.size(), luaH_dummynode);
    table->lastfree = int(entries.size());
    size_t steps = 0;
    for (LuaNode& entry : entries)
    {
        TValue key;
        getnodekey(L, &key, &entry);
        if (!isKey(&key) || ttisnil(&entry.val))
            continue;
        *luaH_set(L, table, &key) = entry.val;
        for (LuaNode* node = mainNode(table, &key); gnext(node) != 0; node += gnext(node))
            steps++;
        require(steps < 10'000'000 + kLongestChain * entries.size());
    }
}

// Sets a Lua frame going again after the call that it waits in. Returns the register of the function that it called.
static size_t waitInCall(CallInfo* frame, size_t next, int& results)
{
    Proto* prototype = frame->p;
    require(next > 0 && next < size_t(prototype->sizecode) && startsInstruction(prototype, int(next - 1)));
    Instruction call = prototype->code[next - 1];
    frame->savedpc = prototype->code + next;
    if (LUAU_INSN_OP(call) == LOP_FORGLOOP)
    {
        frame->flags |= LUA_CALLINFO_OPYIELD;
        results = uint8_t(*frame->savedpc);
        return LUAU_INSN_A(call) + 3;
    }
    require(LUAU_INSN_OP(call) == LOP_CALL);
    results = int(LUAU_INSN_C(call)) - 1;
    return LUAU_INSN_A(call);
}

size_t pushFrame(lua_State* thread, size_t function, const SavedFrame& saved, bool isLast, LuaTable* samples)
{
    size_t used = thread->top - thread->stack;
    Closure* closure = clvalue(thread->stack + function);
    require(function + 1 + saved.lift <= used);
    luaD_checkstack(thread, closure->stacksize + LUA_MINSTACK);
    if (thread->ci == thread->end_ci)
        luaD_reallocCI(thread, 2 * thread->size_ci);

    CallInfo *caller = thread->ci, *frame = ++thread->ci;
    bool isCalledByLua = caller != thread->base_ci && isLua(caller);
    *frame = {};
    frame->func = thread->stack + function;
    frame->base = frame->func + 1 + saved.lift;
    frame->flags = unsigned(saved.line) << kLineShift;
    frame->nresults = LUA_MULTRET;
    if (isCalledByLua)
        waitInCall(caller, caller->savedpc - caller->p->code, frame->nresults);

    size_t base = frame->base - thread->stack;
    if (closure->isC)
    {
        // The last function has yielded. Any other is a protected call, the one kind that a yield can pass through.
        bool hasHandler = closure == sampleAt(samples, kXpcall);
        require(saved.lift == 0 && (isLast ? !closure->c.cont : hasHandler || closure == sampleAt(samples, kPcall)));
        frame->top = isLast ? thread->top + LUA_MINSTACK : frame->base + hasHandler;
        frame->flags |= isLast ? 0 : LUA_CALLINFO_HANDLE;
        frame->errfunc = hasHandler;
        return base + hasHandler;
    }

    // It goes on in the interpreter, which checks what native code would take for granted.
    int results;
    frame->p = closure->l.p;
    frame->top = frame->base + closure->stacksize;
    frame->flags |= isCalledByLua && !(caller->flags & LUA_CALLINFO_OPYIELD) ? 0 : LUA_CALLINFO_RETURN;
    require(!isLast && (frame->p->is_vararg ? saved.lift >= frame->p->numparams : saved.lift == 0));
    return base + waitInCall(frame, saved.next, results);
}

void reopenUpvalue(lua_State* thread, UpVal* upvalue, size_t slot, UpVal* above)
{
    UpVal* all = &thread->global->uvhead;
    upvalue->v = thread->stack + slot;
    upvalue->markedopen = 0;
    upvalue->u.open = {all, all->u.open.next, nullptr};
    all->u.open.next = all->u.open.next->u.open.prev = upvalue;
    (above ? above->u.open.threadnext : thread->openupval) = upvalue;
}

} // namespace orrery
