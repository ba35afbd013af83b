//! Tk, which gives no tree.

pub const FILE_DIALOG_CLASSES: [&str; 3] = ["TkFDialog", "TkChooseDir", "TkMotifFDialog"];
