//! Every change that Orrery makes to Luau. What is longer than a few lines is in `cpp/`, and is only called from here.

use std::fs;
use std::path::Path;

/// A replacement in one of Luau's files. In the new text, `$0` stands for the old.
pub struct Patch {
    file: &'static str,
    old: &'static str,
    new: &'static str,
    /// How often the old text must occur. The build fails otherwise, as it should after an upgrade of Luau.
    count: usize,
}

impl Patch {
    pub fn apply(&self, luau: &Path) {
        let path = luau.join(self.file);
        let text = fs::read_to_string(&path).expect("the file to patch exists").replace("\r\n", "\n");
        assert_eq!(text.matches(self.old).count(), self.count, "occurrences of `{}` in {}", self.old, self.file);
        fs::write(path, text.replace(self.old, &self.new.replace("$0", self.old))).expect("the copy can be written");
    }

    const fn times(self, count: usize) -> Self {
        Self { count, ..self }
    }
}

const fn patch(file: &'static str, old: &'static str, new: &'static str) -> Patch {
    Patch { file, old, new, count: 1 }
}

pub fn all() -> impl Iterator<Item = &'static Patch> {
    let repeating = [SERIAL_NUMBERS, COLLECTOR, SAME_NUMBERS, SAME_NATIVE_CODE];
    let others = [INTERRUPTS, OWNERS, RELOADING, SNAPSHOTS, DEBUGGING, FIRST_CALLS, SPEED];
    [HEADERS].into_iter().chain(repeating).chain(others).flatten()
}

const HEADERS: &[Patch] = &[
    patch("Common/include/Luau/Common.h", "#pragma once", "$0\n#include \"portable_math.h\""),
    patch("VM/src/lgc.h", "#pragma once", "$0\n#include \"hooks.h\""),
    patch(
        "VM/include/lua.h",
        "void (*onfree)(lua_State* L, void* block);",
        "$0\nstruct SerialCounters* serials; bool hasweaktables; bool clearsweaktables;
         void (*online)(lua_State* L, const char* chunk, int line); void (*onerror)(lua_State* L);
         void (*compile)(lua_State* L);",
    ),
];

/// Tables, functions, threads, buffers and userdata are hashed and printed by a serial number and not by their address.
const SERIAL_NUMBERS: &[Patch] = &[
    patch("VM/src/lobject.h", "} LuaTable;", "uint64_t serial;\n$0"),
    patch("VM/src/lobject.h", "uint8_t preload;", "$0\nuint64_t serial;"),
    patch("VM/src/lobject.h", "unsigned int len;\n\n    alignas(8)", "uint64_t serial; $0"),
    patch("VM/src/lobject.h", "// userdata is allocated right after", "uint64_t serial, padding;\n$0"),
    patch("VM/src/lstate.h", "LuaTable* finalizers;", "uint64_t serial; $0"),
    patch("VM/src/lmem.cpp", "sizeof(LuaTable) == ABISWITCH(48, 32, 32)", "sizeof(LuaTable) <= 56"),
    patch("VM/src/lmem.cpp", "offsetof(Buffer, data) == ABISWITCH(8, 8, 8)", "offsetof(Buffer, data) % 8 == 0"),
    patch("VM/src/lmem.cpp", "offsetof(Udata, data) == 16", "offsetof(Udata, data) == 32"),
    patch("VM/src/ltable.cpp", "hashpointer(t, gcvalue(key))", "hashpow2(t, orrery::keyHash(gcvalue(key)))"),
    patch("VM/src/ltable.cpp", "hashpointer(t, pvalue(key))", "hashpointer(t, orrery::spreadHandle(pvalue(key)))"),
    patch("VM/src/ltable.cpp", "n = hashpointer(t, key)", "n = hashpointer(t, orrery::spreadHandle(key))"),
    patch(
        "VM/src/ltable.cpp",
        "void* key)\n{\n    return hashpointer(t, key)",
        "void* key) { return hashpointer(t, orrery::spreadHandle(key))",
    ),
    patch("VM/src/lstate.cpp", "(*g->frealloc)(g->ud, L, sizeof(LG), 0);", "orrery::freeSerials(L); $0"),
    patch("VM/src/laux.cpp", "lua_encodepointer(L, uintptr_t(ptr))", "orrery::printedAddress(L, idx, ptr)"),
];

/// When the collector runs makes no difference that a script can see.
const COLLECTOR: &[Patch] = &[
    patch("VM/src/lgc.cpp", "setttype(gkey(n), LUA_TDEADKEY);", "orrery::killKey(n);"),
    patch(
        "VM/src/ltable.cpp",
        "    LuaNode* mp = mainposition(t, key);\n    if (!ttisnil(gval(mp)) || mp == dummynode)",
        "orrery::prepareKey(L, key);
         if (TValue* value = orrery::reviveKey(L, t, mainposition(t, key), key)) return value;\n$0",
    ),
    patch("VM/src/lgc.cpp", "// is there a weak mode?", "if (orrery::clearsWeakTables(g)) $0"),
];

/// Numbers give the same bits on every system. `portable_math.h` sees to the functions of the C library.
const SAME_NUMBERS: &[Patch] = &[
    patch("Inliner/src/RuntimeBytecodeBuilder.h", "std::log2(span)", "log2(span)"),
    patch("VM/src/lnumutils.h", "((i) = (int)(d))", "((i) = orrery::toInt32(d))"),
    patch("VM/src/lnumutils.h", "((i) = (unsigned)(long long)(n))", "((i) = unsigned(orrery::toInt64(n)))"),
    patch("VM/src/lstrlib.cpp", "form, (double)luaL_checknumber(L, arg))", "form, orrery::plainNan(luaL_checknumber(L, arg)))"),
    patch("VM/src/lstrlib.cpp", "if (size == sizeof(u.f))\n                u.f =", "n = orrery::plainNan(n); $0"),
    patch("VM/src/lbuflib.cpp", "T val = T(value);\n\n#if defined(LUAU_BIG_ENDIAN)\n    static_assert", "value = orrery::plainNan(value); $0"),
    patch("VM/src/lbuiltins.cpp", "T val = T(nvalue(args + 1));", "T val = T(orrery::plainNan(nvalue(args + 1)));"),
    patch(
        "CodeGen/src/IrTranslateBuiltins.cpp",
        "build.inst(writeCmd, buf, intIndex,",
        "if (writeCmd == IrCmd::BUFFER_WRITEF32 || writeCmd == IrCmd::BUFFER_WRITEF64)
             numValue = build.inst(IrCmd::SELECT_NUM, build.constDouble(orrery::plainNan(NAN)), numValue, numValue, numValue);
         $0",
    ),
];

/// Native code gives the interpreter's results, to the last bit.
const SAME_NATIVE_CODE: &[Patch] = &[
    // `math.lerp` and `vector.lerp` fused their multiply and add.
    patch(
        "CodeGen/src/IrTranslateBuiltins.cpp",
        "IrCmd::MULADD_VEC, diff, tvec, a",
        "IrCmd::ADD_VEC, a, build.inst(IrCmd::MUL_VEC, diff, tvec)",
    ),
    patch(
        "CodeGen/src/IrTranslateBuiltins.cpp",
        "IrCmd::MULADD_NUM, build.inst(IrCmd::SUB_NUM, b, a), t, a",
        "IrCmd::ADD_NUM, a, build.inst(IrCmd::MUL_NUM, build.inst(IrCmd::SUB_NUM, b, a), t)",
    ),
    // The dot product instruction adds a fourth term of +0, which loses the sign of a zero.
    patch(
        "CodeGen/src/IrLoweringX64.cpp",
        "build.vdpps(inst.regX64, tmpa, tmpb, 0x71);",
        "ScopedRegX64 y{regs, SizeX64::xmmword};
         ScopedRegX64 z{regs, SizeX64::xmmword};
         build.vmulps(inst.regX64, tmpa, tmpb);
         build.vpshufps(y.reg, inst.regX64, inst.regX64, 1);
         build.vpshufps(z.reg, inst.regX64, inst.regX64, 2);
         build.vaddss(inst.regX64, inst.regX64, y.reg);
         build.vaddss(inst.regX64, inst.regX64, z.reg);",
    ),
    // `//` on vectors was done in 32 bits. Not knowing their type leaves it to the interpreter's routine.
    patch(
        "CodeGen/src/IrTranslation.cpp",
        "// Special fast-paths for vectors, matching the cases we have in VM\n    if (bcTypes.a == LBC_TYPE_VECTOR && bcTypes.b",
        "if (tm == TM_IDIV && (bcTypes.a == LBC_TYPE_VECTOR || bcTypes.b == LBC_TYPE_VECTOR))
             bcTypes.a = bcTypes.b = LBC_TYPE_ANY;\n$0",
    ),
];

/// The library's loops that can take longer than their arguments took to make can be stopped by the time limit.
const INTERRUPTS: &[Patch] = &[
    patch("VM/src/lstrlib.cpp", "#include \"lualib.h\"", "$0\n#include \"lgc.h\""),
    patch("VM/src/lstrlib.cpp", "lmemfind(const char* s1", "lmemfind(lua_State* L, const char* s1"),
    patch("VM/src/lstrlib.cpp", "lmemfind(s + init", "lmemfind(L, s + init"),
    patch("VM/src/lstrlib.cpp", "init++; // 1st char", "orrery::allowInterrupt(L); $0"),
    patch("VM/src/lstrlib.cpp", "if (memcmp(iter, needle, needleLen) == 0)", "orrery::allowInterrupt(L); $0"),
    patch("VM/src/ltablib.cpp", "int res = pred(L, &arr[i], &arr[j]);", "orrery::allowInterrupt(L); $0"),
    patch("VM/src/ltablib.cpp", "lua_rawgeti(L, srct, f + i);", "orrery::allowInterrupt(L); $0").times(2),
];

/// A thread knows which pack it is working for, and a new one takes that from its maker.
const OWNERS: &[Patch] = &[
    patch("VM/src/lstate.h", "int cachedslot;", "int owner; $0"),
    patch("VM/src/lstate.cpp", "L->activememcat = 0;", "$0 L->owner = 0;"),
    patch("VM/src/lstate.cpp", "L1->activememcat = L->activememcat;", "$0 L1->owner = L->owner;"),
    // An error that is meant for a function's caller is never placed in the runtime's own Lua.
    patch(
        "VM/src/laux.cpp",
        "void luaL_where(lua_State* L, int level)\n{",
        "$0 level = orrery::skipOwnFrames(L, level);",
    ),
];

const RELOADING: &[Patch] = &[
    // The names of upvalues tell which class of a file's new version stands for which of the old.
    patch("Compiler/src/Compiler.cpp", "options.debugLevel >= 2 && !upvals.empty()", "!upvals.empty()"),
    // A block of machine code is given back once none of its functions is left.
    patch(
        "CodeGen/include/Luau/CodeAllocator.h",
        "std::vector<void*> unwindInfos;",
        "$0\nstd::vector<size_t> liveInBlock;",
    ),
    patch("CodeGen/src/CodeAllocator.cpp", "blocks.push_back(block);", "$0 liveInBlock.push_back(0);"),
    patch("CodeGen/src/CodeAllocator.cpp", "liveAllocations++;", "$0 liveInBlock.back()++;"),
    patch(
        "CodeGen/src/CodeAllocator.cpp",
        "liveAllocations--;",
        "$0
         size_t at = 0;
         while (uintptr_t(codeAllocationData.allocationStart) - uintptr_t(blocks[at]) >= blockSize)
             at++;
         if (--liveInBlock[at] == 0 && at + 1 < blocks.size())
         {
             if (destroyBlockUnwindInfo)
             {
                 destroyBlockUnwindInfo(context, unwindInfos[at]);
                 unwindInfos.erase(unwindInfos.begin() + at);
             }
             freePages(blocks[at], blockSize);
             blocks.erase(blocks.begin() + at);
             liveInBlock.erase(liveInBlock.begin() + at);
         }",
    ),
];

/// A heap can be written down and read again, in another process or on another system.
const SNAPSHOTS: &[Patch] = &[
    // mlua turns on flags that change the bytecode, but not in a browser. A waiting task must find the same in both.
    patch("Custom/src/lflags.cpp", "flag->value = value;", ""),
    patch(
        "VM/src/ltable.cpp",
        "void luaH_free(lua_State* L,",
        "LuaNode* orrery::mainNode(const LuaTable* t, const TValue* key) { return mainposition(t, key); }
         void orrery::allocateParts(lua_State* L, LuaTable* t, int arraySize, int nodes)
         {
             setarrayvector(L, t, arraySize);
             setnodevector(L, t, nodes);
         }\n$0",
    ),
    // `next` knew a dead key by its address, which a restored one no longer has.
    patch(
        "VM/src/ltable.cpp",
        " || (ttype(gkey(n)) == LUA_TDEADKEY && iscollectable(key) && gcvalue(gkey(n)) == gcvalue(key))",
        "",
    ),
    patch(
        "VM/src/ltable.cpp",
        "luaG_runerror(L, \"invalid key to 'next'\");",
        "if (LuaNode* dead = orrery::findDeadKey(mainposition(t, key), key)) return int(dead - t->node) + t->sizearray;\n$0",
    ),
    // The next three are met only after a forged image: a key outside its chain, a register that is not a table, and
    // an upvalue that is still open above the frames.
    patch(
        "VM/src/ltable.cpp",
        "while (othern + gnext(othern) != mp)\n                othern +=",
        "while (othern + gnext(othern) != mp) if (gnext(othern) == 0) luaG_runerror(L, \"a table is damaged\"); else othern +=",
    ),
    patch(
        "VM/src/lvmexecute.cpp",
        "return; // temporary workaround",
        "VM_PROTECT(luaG_typeerror(L, ra, \"fill\")); //",
    ),
    patch(
        "VM/src/lgc.cpp",
        "StkId lim = L->top;",
        "StkId lim = L->openupval && L->openupval->v >= L->top ? L->openupval->v + 1 : L->top;",
    ),
];

/// A debugger hears of an error before the stack is unwound.
const DEBUGGING: &[Patch] = &[patch(
    "VM/src/ldo.cpp",
    "throw lua_exception(L, errcode);",
    "if (errcode == LUA_ERRRUN && L->global->cb.onerror) L->global->cb.onerror(L);\n$0",
)];

/// Each function is compiled to machine code by itself, as it is first called.
const FIRST_CALLS: &[Patch] = &[
    patch(
        "VM/src/lvmexecute.cpp",
        "pc = L->ci->savedpc;\n    cl = clvalue(L->ci->func);",
        "pc = SingleStep ? L->ci->savedpc : orrery::nextInstruction(L->ci); cl = clvalue(L->ci->func);",
    ),
    patch(
        "VM/src/lvmexecute.cpp",
        "VM_CASE(LOP_NATIVECALL)\n            {",
        "$0 if (!L->ci->p->execdata && !orrery::compileRunningFunction(L)) goto reentry;",
    ),
    // A first call from C also comes this way, and must keep the flag by which it returns there.
    patch("VM/src/lvmexecute.cpp", "ci->flags = LUA_CALLINFO_NATIVE;\n\n", "ci->flags |= LUA_CALLINFO_NATIVE;\n\n"),
    // `luau_codegen_compile` takes the running function, and none of those within it.
    patch("CodeGen/src/CodeGenContext.cpp", "Proto* root = clvalue(func)->l.p;", "Proto* root = L->ci->p;"),
    patch(
        "CodeGen/src/CodeGenContext.cpp",
        "gatherFunctions(protos, root, options.flags, root->flags & LPF_NATIVE_FUNCTION);",
        "protos.push_back(root);",
    ),
];

const SPEED: &[Patch] = &[
    // A type that the compiler does not know, such as `Object`, was taken for a userdata's. Native code then found
    // each such argument to be something else, and left the whole call to the interpreter.
    patch(
        "Compiler/src/Types.cpp",
        "we assume userdata for now\n        return LBC_TYPE_USERDATA;",
        "\nreturn LBC_TYPE_ANY;",
    ),
    // A vector times anything is expected to be a vector, as in `heading * self.speed * dt`. Native code checks that.
    patch(
        "CodeGen/src/BytecodeAnalysis.cpp",
        "if (bcType.b == LBC_TYPE_NUMBER || bcType.b == LBC_TYPE_VECTOR)",
        "if (bcType.b == LBC_TYPE_NUMBER || bcType.b == LBC_TYPE_VECTOR || bcType.b == LBC_TYPE_ANY)",
    )
    .times(3),
    // `vector.create` writes its result in one piece, or the processor stalls when it is read in one.
    patch("VM/src/lbuiltins.cpp", "setvvalue(L, res, x, y, z, 0.0);", "orrery::setVector(res, x, y, z);"),
    patch("CodeGen/src/EmitInstructionX64.cpp", "#include \"lstate.h\"", "$0\n#include \"direct_calls_x64.h\""),
    patch(
        "CodeGen/src/EmitInstructionX64.cpp",
        "int ra, int nparams, int nresults)\n{",
        "$0\norrery::DirectCall direct(regs, build, ra, nparams, nresults);",
    ),
];
