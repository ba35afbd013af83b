"""The parts of `glovebox.ray`: what runs in an actor, and a Ray for one machine."""
