//! A window's recognised words, as nodes.
//!
//! Words that stand a space apart form a phrase: one text node, with a child for each word. A read
//! shows the phrase and folds the words away, and `findText` reaches both.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glovebox_tree::{Node, NodeId, Rect, Role, States};

use crate::tree::Tree;
use crate::{Image, NodeIds, Window, Word};

#[derive(Default)]
pub struct Words {
    /// The pixels that were last recognised.
    image: Option<Image>,
    top: Vec<NodeId>,
    placed: HashMap<NodeId, Placed>,
    /// A tree in which nothing called for OCR, and the size that its window had.
    without_areas: (Weak<Tree>, u32, u32),
}

struct Placed {
    node: Arc<Node>,
    frame: Rect,
}

impl Words {
    pub fn is_of(&self, image: &Image) -> bool {
        self.image.as_ref() == Some(image)
    }

    pub fn update(&mut self, image: Image, words: &[Word]) {
        self.replace(words);
        self.image = Some(image);
    }

    pub fn note_without_areas(&mut self, tree: &Arc<Tree>, window: &Window) {
        self.without_areas = (Arc::downgrade(tree), window.width, window.height);
    }

    pub fn is_known_without_areas(&self, tree: &Arc<Tree>, window: &Window) -> bool {
        let (known, width, height) = &self.without_areas;
        known.as_ptr() == Arc::as_ptr(tree) && (*width, *height) == (window.width, window.height)
    }

    /// In reading order.
    pub fn phrases(&self) -> impl Iterator<Item = (Arc<Node>, Rect)> {
        self.top.iter().filter_map(|&id| self.get(id)).map(|(node, frame)| (node.clone(), frame))
    }

    pub fn get(&self, node: NodeId) -> Option<(&Arc<Node>, Rect)> {
        self.placed.get(&node).map(|placed| (&placed.node, placed.frame))
    }

    fn replace(&mut self, words: &[Word]) {
        let mut earlier: HashMap<String, Vec<Placed>> = HashMap::new();
        for (_, placed) in self.placed.drain() {
            earlier.entry(placed.node.name.clone()).or_default().push(placed);
        }
        let mut place = |name: String, frame: Rect, children: Vec<NodeId>, is_doubtful: bool| {
            let stayed =
                |it: &Placed| it.node.children == children && is_same_place(it.frame, frame);
            let kept = earlier.get_mut(&name).and_then(|namesakes| {
                Some(namesakes.swap_remove(namesakes.iter().position(stayed)?))
            });
            let node = kept.map(|it| it.node).unwrap_or_else(|| {
                let (id, role, mut states) = (NodeIds::next(), Role::Text, States::OCR);
                states.set(States::DOUBTFUL, is_doubtful);
                Arc::new(Node { id, role, name, states, children, ..Node::default() })
            });
            let id = node.id;
            self.placed.insert(id, Placed { node, frame });
            id
        };
        let phrases = words.chunk_by(|a, b| is_a_space_apart(a.frame, b.frame)).map(|phrase| {
            let ids: Vec<NodeId> = phrase
                .iter()
                .map(|word| place(word.text.clone(), word.frame, Vec::new(), word.is_doubtful))
                .collect();
            if let [only] = ids[..] {
                return only;
            }
            let texts: Vec<&str> = phrase.iter().map(|word| word.text.as_str()).collect();
            let frame = phrase.iter().fold(phrase[0].frame, |all, word| all.union(word.frame));
            place(texts.join(" "), frame, ids, phrase.iter().any(|word| word.is_doubtful))
        });
        self.top = phrases.collect();
    }
}

/// Boxes waver by a pixel or two from one recognition to the next.
fn is_same_place(was: Rect, now: Rect) -> bool {
    was.contains(now.center()) && now.contains(was.center())
}

/// A wider gap separates two menu titles or two columns, which must not share a click.
fn is_a_space_apart(left: Rect, right: Rect) -> bool {
    let same_line = (left.y..left.bottom()).contains(&right.center().y)
        || (right.y..right.bottom()).contains(&left.center().y);
    same_line
        && right.x > left.x
        && (right.x - left.right()) * 4 <= left.height.max(right.height) * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(text: &str, x: i32, y: i32) -> Word {
        Word { text: text.into(), frame: Rect { x, y, width: 30, height: 12 }, is_doubtful: false }
    }

    fn top(words: &Words) -> Vec<Arc<Node>> {
        words.phrases().map(|(phrase, _)| phrase).collect()
    }

    impl Words {
        fn frame(&self, node: NodeId) -> Option<Rect> {
            self.get(node).map(|it| it.1)
        }
    }

    #[test]
    fn words_a_space_apart_form_a_phrase() {
        let mut words = Words::default();
        words.replace(&[
            word("First", 0, 0),
            word("name", 35, 1),
            word("OK", 80, 0),
            word("x", 112, 20),
        ]);
        let phrases = top(&words);
        assert_eq!(
            phrases.iter().map(|it| &it.name).collect::<Vec<_>>(),
            ["First name", "OK", "x"]
        );
        assert_eq!(words.frame(phrases[0].id), Some(Rect { x: 0, y: 0, width: 65, height: 13 }));
        assert_eq!(words.frame(phrases[0].children[1]), Some(word("name", 35, 1).frame));
        assert_eq!(words.placed.len(), 5);
    }

    #[test]
    fn a_word_keeps_its_node_only_while_it_stays() {
        let mut words = Words::default();
        words.replace(&[word("OK", 0, 0), word("Edit", 0, 20), word("one", 0, 40)]);
        let before = top(&words);
        words.replace(&[word("OK", 1, 1), word("two", 0, 40), word("Edit", 0, 60)]);
        let after = top(&words);
        assert!(Arc::ptr_eq(&before[0], &after[0]));
        assert_eq!(words.frame(after[0].id), Some(word("OK", 1, 1).frame));
        assert_eq!([words.frame(before[1].id), words.frame(before[2].id)], [None, None]);
    }

    #[test]
    fn a_word_keeps_its_id_when_its_phrase_grows() {
        let mut words = Words::default();
        words.replace(&[word("Ada", 0, 0)]);
        let alone = words.top[0];
        words.replace(&[word("Ada", 0, 0), word("King", 34, 0)]);
        assert_eq!(top(&words)[0].children[0], alone);
    }
}
