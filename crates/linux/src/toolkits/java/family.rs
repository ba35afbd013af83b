//! Starting Java with the ATK wrapper, and how its windows take input.

use std::path::Path;

use super::Swing;
use crate::toolkits::family::{Bridge, Family, Setting};
use crate::windows::InputTraits;

const CLASSES: Bridge =
    Bridge { file: "../share/java/java-atk-wrapper.jar", package: "libatk-wrapper-java" };
const LIBRARY: Bridge =
    Bridge { file: "jni/libatk-wrapper.so", package: "libatk-wrapper-java-jni" };

pub static FAMILY: Family = Family {
    name: "Swing",
    recognize: |name, _| (name == "j2se-access-bridge").then_some(&Swing),
    loaded: &["libawt_xawt.so"],
    environment: |executable| {
        let options = options().filter(|_| !has_trimmed_runtime(executable));
        options
            .map(|options| Setting::Append("JAVA_TOOL_OPTIONS", " ", options))
            .into_iter()
            .collect()
    },
    bridges: &[CLASSES, LIBRARY],
    host: Some("jvm"),
    input: Some(InputTraits {
        focus_proxy: Some("FocusProxy"),
        scrolls_sideways_with_shift: true,
        has_16_bit_keys: true,
        loses_type_ahead: true,
        ..InputTraits::DEFAULT
    }),
    ..Family::PLAIN
};

/// `None` unless both parts of the wrapper are there, since Java won't start without them.
fn options() -> Option<String> {
    let (classes, library) = (CLASSES.find()?, LIBRARY.find()?);
    Some(format!(
        "-Xbootclasspath/a:{} -Dsun.boot.library.path={} \
         -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
        classes.display(),
        library.parent()?.display(),
    ))
}

/// An app may bring a runtime that lacks the modules that the wrapper needs.
fn has_trimmed_runtime(executable: &Path) -> bool {
    let folders = executable.ancestors().skip(1).take(2);
    let runtimes = folders
        .flat_map(|folder| [".", "runtime", "lib/runtime", "jre", "jbr"].map(|it| folder.join(it)));
    runtimes.filter_map(|runtime| std::fs::read_to_string(runtime.join("release")).ok()).any(
        |release| {
            let modules = release.lines().find(|line| line.starts_with("MODULES="));
            modules.is_some_and(|line| {
                !["java.management", "jdk.accessibility"].iter().all(|it| line.contains(it))
            })
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundled_runtime_without_the_wrappers_modules_is_left_alone() {
        let app = tempfile::tempdir().unwrap();
        let (executable, runtime) = (app.path().join("bin/app"), app.path().join("lib/runtime"));
        std::fs::create_dir_all(&runtime).unwrap();
        assert!(!has_trimmed_runtime(&executable));
        for (modules, trimmed) in
            [("java.desktop", true), ("java.management jdk.accessibility", false)]
        {
            std::fs::write(runtime.join("release"), format!("MODULES=\"java.base {modules}\"\n"))
                .unwrap();
            assert_eq!(has_trimmed_runtime(&executable), trimmed);
        }
    }
}
