//! What a web page's icon may mean, going by the names that its author gave it.

/// Icon sets name each icon after one of these, as in `fa-pencil`.
const SETS: [&str; 16] = [
    "anticon",
    "bi",
    "bx",
    "codicon",
    "fa",
    "feather",
    "glyphicon",
    "ico",
    "icon",
    "ion",
    "lucide",
    "mdi",
    "octicon",
    "ph",
    "pi",
    "ti",
];
/// These say how it is drawn, or that it is a button.
const STYLES: [&str; 36] = [
    "action",
    "active",
    "alt",
    "block",
    "bold",
    "brands",
    "btn",
    "button",
    "danger",
    "default",
    "disabled",
    "fill",
    "flex",
    "fw",
    "ghost",
    "icon",
    "icons",
    "img",
    "inline",
    "large",
    "lg",
    "light",
    "link",
    "md",
    "only",
    "outline",
    "primary",
    "regular",
    "secondary",
    "sm",
    "small",
    "solid",
    "subtle",
    "svg",
    "xl",
    "xs",
];
/// More classes than this are utilities, each for one property of style.
const OWN_CLASSES: usize = 3;

/// Such as `pencil` for the classes `fa fa-pencil`, or for the picture `/img/pencil.png`.
pub fn icon_hint(classes: &str, source: &str) -> String {
    let classes: Vec<&str> = classes.split_whitespace().collect();
    let of_set = classes.iter().filter_map(|class| {
        class.split_once('-').filter(|(set, _)| SETS.contains(set)).map(|(_, icon)| icon)
    });
    let file = source.rsplit('/').next().and_then(|it| it.split_once('.')).map(|it| it.0);
    let own = classes.iter().copied().take(2).filter(|_| classes.len() <= OWN_CLASSES);
    of_set.chain(file).chain(own).find_map(words).unwrap_or_default()
}

/// `None` for a name that a tool has made up, or that says nothing.
fn words(name: &str) -> Option<String> {
    let parts = || name.split(['-', '_']).filter(|it| !it.is_empty());
    let is_written = parts().all(|part| part.chars().all(|c| c.is_ascii_lowercase()));
    let telling = parts().filter(|it| it.len() > 1 && !STYLES.contains(it) && !SETS.contains(it));
    let words = telling.collect::<Vec<_>>().join(" ");
    (is_written && words.len() > 2 && !name.starts_with("css-")).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::icon_hint;

    #[test]
    fn an_icon_goes_by_its_set_its_file_or_its_own_class() {
        assert_eq!(icon_hint("fa fa-solid fa-2x fa-trash-can", ""), "trash can");
        assert_eq!(icon_hint("", "https://127.0.0.1/img/zoom_in.png?v=2"), "zoom in");
        assert_eq!(icon_hint("btn delete-btn", ""), "delete");
    }

    #[test]
    fn classes_of_style_and_made_up_names_say_nothing() {
        for classes in
            ["btn-icon btn-icon-sm", "flex p-2 rounded border", "css-1x2y MuiButton-root"]
        {
            assert_eq!(icon_hint(classes, ""), "", "{classes}");
        }
    }
}
