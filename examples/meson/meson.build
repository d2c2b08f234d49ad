# Builds ../src with an installed cleave, and shows what it changed.
#
#   meson setup build && meson compile -C build
#
# For LTO add -Db_lto=true to the setup, and for Arm --cross-file cortex-m4.ini.
project('filter', 'c', meson_version: '>= 0.60', default_options: ['buildtype=release'])

cc = meson.get_compiler('c')
cc_name = ' '.join(cc.cmd_array())
assert(cc.get_id() == 'gcc', f'cleave is a GCC plugin, but @cc_name@ is not GCC')
plugin = run_command(
  cc.cmd_array(), get_option('c_args'), '-print-file-name=plugin', check: true,
).stdout().strip() / 'cleave.so'
assert(import('fs').exists(plugin), f'cleave is not installed for @cc_name@')

# Meson runs again when a file that it gave to a command changes. The new sum rebuilds the objects.
digest = run_command('cksum', files(plugin), check: true).stdout().split()[0]

# Any -fplugin-arg-cleave- goes here too, after -fplugin. Under LTO the passes run when linking.
flags = ['-fplugin=' + plugin, '-fopt-info-optimized']
cleave = declare_dependency(
  compile_args: flags + ['-DCLEAVE_PLUGIN_DIGEST=' + digest], link_args: flags,
)

executable('filter', '../src/main.c', '../src/filter.c', dependencies: cleave)
