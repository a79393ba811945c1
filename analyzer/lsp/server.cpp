#include "lsp/server.hpp"

#include <llvm/Support/LSP/Transport.h>

#include "lsp/workspace.hpp"

namespace watchdog::lint {
namespace {

namespace lsp = llvm::lsp;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;
using Reply = lsp::Callback<Value>;

class Server {
 public:
  Server(lsp::MessageHandler& handler, const Request& request, const Resources& resources,
         const std::function<Settings(const std::string&)>& settings_for)
      : send_diagnostics_(handler.outgoingNotification<Value>("textDocument/publishDiagnostics")),
        workspace_(request, resources, {settings_for, std::bind_front(&Server::publish, this)}) {
    handler.method("initialize", this, &Server::initialize);
    handler.method("shutdown", this, &Server::shut_down);
    handler.method("textDocument/hover", this, &Server::hover);
    handler.method("textDocument/codeAction", this, &Server::offer_actions);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("textDocument/didSave", this, &Server::refresh);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::refresh);
  }

  bool was_shut_down = false;

 private:
  void initialize(const lsp::NoParams& /*parameters*/, Reply reply) {
    const Object sync{
        {"openClose", true}, {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)}, {"save", true}};
    reply(Object{
        {"serverInfo", Object{{"name", "watchdog-lint"}, {"version", WATCHDOG_VERSION}}},
        {"capabilities", Object{{"textDocumentSync", Object(sync)},
                                {"hoverProvider", true},
                                {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix"}}}}}}});
  }

  void shut_down(const lsp::NoParams& /*parameters*/, Reply reply) {
    was_shut_down = true;
    reply(nullptr);
  }

  void open(const lsp::DidOpenTextDocumentParams& opened) {
    workspace_.update(opened.textDocument.uri, opened.textDocument.version, opened.textDocument.text);
  }

  void change(const lsp::DidChangeTextDocumentParams& changed) {
    if (!changed.contentChanges.empty())
      workspace_.update(changed.textDocument.uri, changed.textDocument.version,
                        changed.contentChanges.back().text);
  }

  void close(const lsp::DidCloseTextDocumentParams& closed) { workspace_.close(closed.textDocument.uri); }
  void refresh(const lsp::NoParams& /*parameters*/) { workspace_.refresh(); }

  void hover(const lsp::TextDocumentPositionParams& asked, Reply reply) {
    workspace_.ask(asked.textDocument.uri, /*explains=*/true,
                   [position = asked.position, reply = std::move(reply)](View* view) mutable {
                     reply(view ? view->hover(position) : nullptr);
                   });
  }

  void offer_actions(const lsp::CodeActionParams& asked, Reply reply) {
    workspace_.ask(asked.textDocument.uri, /*explains=*/false,
                   [range = asked.range, reply = std::move(reply)](View* view) mutable {
                     reply(view ? view->actions(range) : Array());
                   });
  }

  void publish(const Workspace::Uri& uri, std::optional<std::int64_t> version, Array diagnostics) {
    Object parameters{{"uri", uri}, {"diagnostics", std::move(diagnostics)}};
    if (version) parameters["version"] = *version;
    send_diagnostics_(std::move(parameters));
  }

  lsp::OutgoingNotification<Value> send_diagnostics_;
  Workspace workspace_;
};

}  // namespace

bool serve(const Request& request, const Resources& resources,
           const std::function<Settings(const std::string&)>& settings_for) {
  lsp::JSONTransport transport(stdin, llvm::outs());
  lsp::MessageHandler handler(transport);
  const auto server = std::make_unique<Server>(handler, request, resources, settings_for);
  return !llvm::errorToBool(transport.run(handler)) && server->was_shut_down;
}

}  // namespace watchdog::lint
