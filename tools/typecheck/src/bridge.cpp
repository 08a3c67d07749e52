// Luau's type checker behind one C function. luau.rs holds the other side.

#include "Luau/Ast.h"
#include "Luau/BuiltinDefinitions.h"
#include "Luau/ExperimentalFlags.h"
#include "Luau/Frontend.h"

#include <cstring>
#include <fstream>
#include <sstream>

struct Host {
    void* context;
    // The answer is valid until the next call.
    const char* (*resolve)(void* context, const char* from, const char* request);
    void (*report)(void* context, const char* path, unsigned line, const char* message);

    void reportAt(const std::string& path, const Luau::Location& location, const std::string& message) const {
        report(context, path.c_str(), location.begin.line + 1, message.c_str());
    }
};

namespace {

struct Files : Luau::FileResolver {
    const Host& host;

    explicit Files(const Host& host) : host(host) {}

    std::optional<Luau::SourceCode> readSource(const Luau::ModuleName& path) override {
        std::ifstream file(path, std::ios::binary);
        if (!file) return std::nullopt;
        std::ostringstream text;
        text << file.rdbuf();
        std::string source = text.str();
        // Scripts may start with a byte order mark, which Luau's lexer rejects.
        if (source.compare(0, 3, "\xEF\xBB\xBF") == 0) source.erase(0, 3);
        return Luau::SourceCode{std::move(source), Luau::SourceCode::Module};
    }

    std::optional<Luau::ModuleInfo> resolveModule(
        const Luau::ModuleInfo* from, Luau::AstExpr* argument, const Luau::TypeCheckLimits&) override {
        const auto* literal = argument->as<Luau::AstExprConstantString>();
        if (!from || !literal) return std::nullopt;
        const std::string request(literal->value.data, literal->value.size);
        return Luau::ModuleInfo{host.resolve(host.context, from->name.c_str(), request.c_str())};
    }
};

// Behave as Luau's own released tools do: finished features on, internal assertions off.
void configureLuau() {
    for (auto* flag = Luau::FValue<bool>::list; flag; flag = flag->next)
        if (std::strncmp(flag->name, "Luau", 4) == 0 && !Luau::isAnalysisFlagExperimental(flag->name))
            flag->value = true;
    Luau::assertHandler() = [](const char*, const char*, int, const char*) { return 0; };
}

bool loadDefinitions(Luau::Frontend& frontend, const Host& host, const std::string& path) {
    const auto file = frontend.fileResolver->readSource(path);
    if (!file) {
        host.reportAt(path, {}, "cannot be read");
        return false;
    }
    const auto loaded =
        frontend.loadDefinitionFile(frontend.globals, frontend.globals.globalScope, file->source, "@definitions", false);
    for (const auto& error : loaded.parseResult.errors) host.reportAt(path, error.getLocation(), error.getMessage());
    if (loaded.module)
        for (const auto& error : loaded.module->errors) host.reportAt(path, error.location, Luau::toString(error));
    return loaded.success;
}

} // namespace

// Returns false if the definitions are invalid.
extern "C" bool typecheck_files(const Host* host, const char* definitions, const char* const* paths, size_t count) {
    configureLuau();
    Files files(*host);
    Luau::NullConfigResolver config;
    config.defaultConfig.mode = Luau::Mode::Strict;
    // The new solver silently stops checking a behaviour's fields after `if self.field then`.
    Luau::Frontend frontend(Luau::SolverMode::Old, &files, &config);
    Luau::registerBuiltinGlobals(frontend, frontend.globals);
    if (!loadDefinitions(frontend, *host, definitions)) return false;
    Luau::freeze(frontend.globals.globalTypes);

    for (size_t i = 0; i < count; ++i) {
        try {
            if (!files.readSource(paths[i])) host->reportAt(paths[i], {}, "cannot be read");
            for (const auto& error : frontend.check(paths[i]).errors)
                host->reportAt(error.moduleName, error.location, Luau::toString(error));
        } catch (const std::exception& error) {
            host->reportAt(paths[i], {}, std::string("the type checker gave up: ") + error.what());
        }
    }
    return true;
}
