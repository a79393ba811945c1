-- Drives the language server from a real Neovim. WATCHDOG_LINT names the program.
local root = vim.fn.tempname() .. ' é'
vim.fn.mkdir(root .. '/build', 'p')
local function write(name, lines) vim.fn.writefile(lines, root .. '/' .. name) end

local client = vim.lsp.start_client({
  cmd = { vim.env.WATCHDOG_LINT, '--lsp', '--cache-dir', root .. '/cache' },
  root_dir = root,
  flags = { debounce_text_changes = 0 },
})

local function open(name)
  vim.cmd('edit ' .. vim.fn.fnameescape(root .. '/' .. name))
  vim.lsp.buf_attach_client(0, client)
  return vim.api.nvim_get_current_buf()
end

-- Waits until the buffer's diagnostics are these, each as "line:byte column rule".
local function expect(buffer, wanted)
  local shown
  local arrived = vim.wait(60000, function()
    shown = vim.tbl_map(function(each)
      local rule = each.code or (each.user_data and each.user_data.lsp.code) or 'unread'
      return ('%d:%d %s'):format(each.lnum + 1, each.col + 1, rule)
    end, vim.diagnostic.get(buffer))
    return vim.deep_equal(shown, wanted)
  end, 10)
  assert(arrived, ('wanted %s, shown %s'):format(vim.inspect(wanted), vim.inspect(shown)))
end

local function ask(buffer, method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(buffer) }
  return vim.lsp.buf_request_sync(buffer, 'textDocument/' .. method, parameters, 60000)[client].result
end

local function apply(buffer, line, title)
  local at = { line = line - 1, character = 0 }
  for _, action in ipairs(ask(buffer, 'codeAction', { range = { start = at, ['end'] = at }, context = { diagnostics = {} } })) do
    if action.title:find(title) then return vim.lsp.util.apply_workspace_edit(action.edit, 'utf-16') end
  end
  error('no action ' .. title)
end

local function line_of(buffer, number) return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1] end
local function set_line(buffer, number, text) vim.api.nvim_buf_set_lines(buffer, number - 1, number, true, { text }) end

local function test()
  vim.o.hidden = true
  write('step.cuh', { '#define STEP 1', '' })
  write('a.cu', {
    '#include <watchdog_guard/check.cuh>',
    '#include "step.cuh"',
    '__global__ void k(int n) { for (int i = 0; i < n; i += STEP) {} }',
    'int main() {',
    '  /* é😀 */ k<<<1, 1>>>(1);',
    '}',
    '#ifdef EXTRA',
    '__global__ void spin(volatile int* f) { while (*f) {} }',
    '#endif',
  })
  local source = open('a.cu')
  expect(source, { '5:16 watchdog-unchecked-launch' })
  apply(source, 5, 'Insert')
  assert(line_of(source, 5) == '  /* é😀 */ k<<<1, 1>>>(1); WATCHDOG_GUARD_CHECK_LAUNCH();', line_of(source, 5))
  expect(source, {})

  local hover = ask(source, 'hover', { position = { line = 2, character = 28 } }).contents.value
  assert(hover:find('loop: bounded: .*n'), hover)

  -- An unsaved header counts for itself, and for the file that includes it.
  local header = open('step.cuh')
  set_line(header, 1, '#define STEP 0')
  set_line(header, 2, '__device__ void wait(volatile int* f) { while (*f) {} }')
  expect(header, { '2:41 watchdog-unbounded-loop' })
  expect(source, { '3:28 watchdog-infinite-loop' })
  apply(header, 2, 'Suppress')
  expect(header, {})
  set_line(header, 1, '#define STEP 1')
  expect(source, {})

  write('build/compile_commands.json', {
    vim.fn.json_encode({ { directory = root, file = 'a.cu', arguments = { 'nvcc', '-DEXTRA', 'a.cu' } } }),
  })
  expect(source, { '8:41 watchdog-unbounded-loop' })

  local unwritten = open('new.cu')
  set_line(unwritten, 1, '#include "absent.h"')
  expect(unwritten, { '1:1 unread' })
end

-- Between keystrokes the server keeps the project in memory. No one tells it of these changes on disk.
local function test_changes_on_disk()
  vim.cmd('%bdelete!')
  local function write_caller(body) write('caller.cu', { 'void start();', 'int main() { start(); ' .. body .. ' }' }) end
  write_caller('return cudaGetLastError();')
  write('pace.h', { '#define PACE FLAG' })
  write('flags.rsp', { '-DFLAG=1' })
  write('b.cu', {
    '#include "pace.h"',
    '__global__ void k(int n) { for (int i = 0; i < n; i += PACE) {} }',
    'void start() { k<<<1, 1>>>(1); }',
    '',
  })
  write('build/compile_commands.json', {
    vim.fn.json_encode({
      { directory = root, file = 'b.cu', arguments = { 'nvcc', '--options-file', 'flags.rsp', 'b.cu' } },
      { directory = root, file = 'caller.cu', arguments = { 'nvcc', 'caller.cu' } },
    }),
  })
  local source = open('b.cu')
  local keystrokes = 0
  -- The last finding moves each time, which shows that the diagnostics are those of this keystroke.
  local function type_and_expect(wanted)
    keystrokes = keystrokes + 1
    set_line(source, 4, (' '):rep(keystrokes) .. '__global__ void spin(volatile int* f) { while (*f) {} }')
    table.insert(wanted, ('4:%d watchdog-unbounded-loop'):format(41 + keystrokes))
    expect(source, wanted)
  end
  local unchecked, infinite = '3:16 watchdog-unchecked-launch', '2:28 watchdog-infinite-loop'
  type_and_expect({})
  type_and_expect({})
  write_caller('')
  type_and_expect({ unchecked })
  type_and_expect({ unchecked })
  write('flags.rsp', { '-DFLAG=0' })
  type_and_expect({ infinite, unchecked })
  write('pace.h', { '#define PACE 1' })
  type_and_expect({ unchecked })
  set_line(source, 1, '#include "late.h"')
  expect(source, { unchecked, ('4:%d watchdog-unbounded-loop'):format(41 + keystrokes), '1:1 unread' })
  write('late.h', { '#define PACE 0' })
  type_and_expect({ infinite, unchecked })
end

local passed, why = xpcall(function()
  test()
  test_changes_on_disk()
end, debug.traceback)
if not passed then io.stderr:write(why .. '\n') end
vim.cmd(passed and 'qall!' or 'cquit!')
