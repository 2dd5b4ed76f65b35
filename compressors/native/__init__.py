"""Encoders driven through their libraries' C interfaces, whose allocator hooks let a state be put back."""
