//! Writes the JavaScript glue for a WebAssembly module. It is the one part of wasm-bindgen-cli that Carom needs, and
//! builds far sooner.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        return Err("give a module, a folder and a name".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false);
    Ok(glue.remove_name_section(true).generate(folder)?)
}
