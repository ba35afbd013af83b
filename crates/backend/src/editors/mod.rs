//! What takes several steps and is read back: values, menus and file dialogs.

pub mod cell;
mod cell_input;
pub mod choice;
mod date_pattern;
pub mod dates;
pub mod ending;
mod entries;
pub mod field;
pub mod file_dialog;
pub mod flag;
mod iso_date;
pub mod menu;
pub mod menu_item;
pub mod number;
mod numeral;
mod password;
mod reformat;
pub mod searchable;
mod sheet;
pub mod sheet_editor;
mod sheet_plan;
mod shown;
pub mod slider;
mod surroundings;
mod table;
pub mod text;
pub mod value;
