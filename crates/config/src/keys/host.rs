//! Keys that the person has bound in the agent that shows the panel.

use termina::event::Modifiers;

use super::{Action, Chord, Keymap};

/// One of the agent's actions, whose keys the person has changed.
pub struct HostBinding {
    pub meaning: HostMeaning,
    pub keys: Vec<Chord>,
    /// The agent's default key, which `keys` replace.
    pub replaced: Option<Chord>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HostMeaning {
    Anywhere(Action),
    InList(Action),
    InField(Action),
    /// In a field, what the key that it replaced does.
    Editing,
}

impl Keymap {
    pub fn with_host_bindings(&self, bindings: &[HostBinding]) -> Self {
        let (mut in_list, mut in_field) = (self.clone(), self.clone());
        for binding in bindings {
            if let HostMeaning::Anywhere(action) | HostMeaning::InList(action) = binding.meaning {
                in_list.adopt(action, binding);
            }
            if let HostMeaning::Anywhere(action) | HostMeaning::InField(action) = binding.meaning {
                in_field.adopt(action, binding);
            }
            if let (HostMeaning::Editing, Some(usual)) = (binding.meaning, binding.replaced) {
                in_field.editing.extend(binding.keys.iter().map(|key| (*key, usual)));
            }
        }
        let [in_list, in_field] = [in_list, in_field].map(|keys| {
            let can_answer = keys.chords(Action::Commit).any(|key| key.typed().is_none());
            if can_answer { keys } else { self.clone() }
        });
        Self { in_field: Some(Box::new(in_field)), ..in_list }
    }

    /// The keys while a text field is open.
    pub fn in_field(&self) -> &Self {
        self.in_field.as_deref().unwrap_or(self)
    }

    /// The editing key that this one stands for, or else itself.
    pub fn as_editing_key(&self, key: Chord) -> Chord {
        self.editing.iter().find(|(own, _)| *own == key).map_or(key, |(_, usual)| *usual)
    }

    fn adopt(&mut self, action: Action, binding: &HostBinding) {
        // The ways out of the panel stay as they are.
        let is_free =
            |key: &Chord| !matches!(self.action(*key), Some(Action::Hide | Action::Cancel));
        let keys: Vec<Chord> = binding.keys.iter().copied().filter(is_free).collect();
        // A letter is text in a field, so it cannot be an action's only key.
        if keys.iter().any(|key| key.typed().is_none()) {
            self.bound.retain(|(key, own)| *own != action || Some(*key) != binding.replaced);
        }
        for key in keys {
            let loser = self.action(key).filter(|loser| *loser != action);
            self.bound.retain(|(own, _)| *own != key);
            self.bound.push((key, action));
            // An action that loses Ctrl+N, its only key, moves to Alt+N.
            let spare = Chord::new(key.code, Modifiers::ALT);
            if let Some(loser) =
                loser.filter(|it| !self.is_bound(*it) && self.action(spare).is_none())
            {
                self.bound.push((spare, loser));
            }
        }
    }
}
