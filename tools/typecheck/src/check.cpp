// Checks Luau scripts in strict mode against a definitions file, following `require`.
//
// Exit status: 0 all well; 1 a finding; 2 wrong usage, invalid definitions or nothing to check.

#include "scripts.h"

#include "Luau/Ast.h"
#include "Luau/BuiltinDefinitions.h"
#include "Luau/ExperimentalFlags.h"
#include "Luau/Frontend.h"

#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <tuple>

namespace {

namespace fs = std::filesystem;

struct Findings {
    // A set, since a module's findings come again with each file that requires it.
    std::set<std::tuple<std::string, unsigned, std::string>> all;

    void add(const std::string& path, const Luau::Location& location, const std::string& message) {
        all.emplace(fs::proximate(path).string(), location.begin.line + 1, message);
    }

    void print(std::ostream& out) const {
        for (const auto& [path, line, message] : all) {
            out << path << ':' << line << ": ";
            for (const char letter : message) out << letter << (letter == '\n' ? "    " : "");
            out << '\n';
        }
    }
};

struct Files : Luau::FileResolver {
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
        // Luau reports a name that it cannot read as an unknown require.
        return Luau::ModuleInfo{scripts::resolve(from->name, request).value_or(request).string()};
    }
};

// Behave as Luau's own released tools do: finished features on, internal assertions off.
void configureLuau() {
    for (auto* flag = Luau::FValue<bool>::list; flag; flag = flag->next)
        if (std::strncmp(flag->name, "Luau", 4) == 0 && !Luau::isAnalysisFlagExperimental(flag->name))
            flag->value = true;
    Luau::assertHandler() = [](const char*, const char*, int, const char*) { return 0; };
}

bool loadDefinitions(Luau::Frontend& frontend, const std::string& path, Findings& findings) {
    const auto file = frontend.fileResolver->readSource(path);
    if (!file) {
        findings.add(path, {}, "cannot be read");
        return false;
    }
    const auto loaded =
        frontend.loadDefinitionFile(frontend.globals, frontend.globals.globalScope, file->source, "@definitions", false);
    for (const auto& error : loaded.parseResult.errors) findings.add(path, error.getLocation(), error.getMessage());
    if (loaded.module)
        for (const auto& error : loaded.module->errors) findings.add(path, error.location, Luau::toString(error));
    return loaded.success;
}

// Returns the exit status.
int check(const std::string& definitions, const std::set<fs::path>& paths) {
    configureLuau();
    Files files;
    Findings findings;
    Luau::NullConfigResolver config;
    config.defaultConfig.mode = Luau::Mode::Strict;
    // The new solver silently stops checking a behaviour's fields after `if self.field then`.
    Luau::Frontend frontend(Luau::SolverMode::Old, &files, &config);
    Luau::registerBuiltinGlobals(frontend, frontend.globals);
    if (!loadDefinitions(frontend, definitions, findings)) {
        findings.print(std::cerr);
        return 2;
    }
    Luau::freeze(frontend.globals.globalTypes);

    for (const auto& path : paths) {
        const std::string name = path.string();
        try {
            if (!files.readSource(name)) findings.add(name, {}, "cannot be read");
            for (const auto& error : frontend.check(name).errors)
                findings.add(error.moduleName, error.location, Luau::toString(error));
        } catch (const std::exception& error) {
            findings.add(name, {}, std::string("the type checker gave up: ") + error.what());
        }
    }
    findings.print(std::cout);
    return findings.all.empty() ? 0 : 1;
}

} // namespace

int main(int count, char** arguments) {
    try {
        if (count < 3) throw std::runtime_error("usage: typecheck DEFINITIONS.d.luau FILE_OR_FOLDER...");
        std::set<fs::path> paths;
        for (int index = 2; index < count; ++index) scripts::collect(fs::canonical(arguments[index]), paths);
        if (paths.empty()) throw std::runtime_error("found no .lua or .luau file to check");
        return check(arguments[1], paths);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
