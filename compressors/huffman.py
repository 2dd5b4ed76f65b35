"""Static Huffman coding."""

from .kernels.model import Model, ModelCompressor


class Huffman(ModelCompressor):
    """One prefix code for the whole input, from the counts of its symbols."""

    name = "huffman"

    def model(self) -> Model:
        from .kernels.prefix import PrefixCode

        return PrefixCode()
