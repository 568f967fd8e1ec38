"""What the `paper` model says of itself. It is stored in the model's file, and reports print it."""

LABEL = "Paper (a reimplementation of Saner and Chen, 2025)"
METHOD = (
    "This model is a reimplementation of the method in A. Saner and M. Chen, “Music Similarity "
    "Detection Through Comparative Imagery Data”, Applied Sciences 2025, 15, 7706. It is not the "
    "authors' own program or weights.",
    "Four features are measured in each bar, as jSymbolic 2.2 defines them: the melodic interval "
    "histogram, the folded fifths pitch class histogram, the wrapped vertical interval histogram, "
    "and the distance between the two most common vertical intervals. For each feature, every bar "
    "of one song is compared with every bar of the other, which gives an image. Histograms are "
    "compared by earth mover's distance, and the single number by its difference.",
    "For each feature, a small convolutional network judges every window of 8 by 8 bars. The "
    "networks learnt from the paper's 34 pieces: six traditional tunes and variations of them. "
    "Their outputs are averaged, with weights from each network's likelihood on validation images "
    "(tau = 0.2). Each window's result is spread over its bars and thresholded to give the mask. "
    "The method does not consider the order of notes within a bar, or how common a passage is.",
)
CHOICES = (
    "Each network has 16 kernels of 8 by 8 cells, whose weights depend only on the distance from "
    "the diagonal, then ReLU, dropout of 0.2, a 1 by 1 convolution and a sigmoid.",
    "Cells are standardised by the mean and deviation of the training images. Batches hold 8 "
    "images, and the L2 penalty is 0.03.",
    "The network, the standardising, the batch size and the penalty were chosen by leaving one of "
    "the six training tunes out at a time.",
    "Earth mover's distance runs along the bins in their listed order, without wrapping round.",
    "Similarity falls evenly from 1 to 0 as the distance rises to 8 for melodic intervals, 6 for "
    "folded fifths, 4 for vertical intervals and 11 for the top-two distance.",
    "Two bars with nothing to count are identical. An empty histogram has nothing in common with "
    "any other.",
    "A note that crosses a barline counts in both bars. The notes of a chord are taken lowest "
    "first, whatever their order in the file.",
    "The folded fifths histogram is not rotated, as in jSymbolic, so it changes with the key.",
    "Training uses the first 8 bars of each piece. The images are split 80:20 at random within "
    "each class.",
    "A network's log-likelihood is summed, not averaged, over the validation images.",
    "A pair's score is its best window, and the threshold is 0.5.",
    "A song shorter than 8 bars is repeated to fill the window.",
)
ERROR_RATES = (
    "At its threshold it flagged all 4,950 pairs of 100 unrelated whole pop songs, so a flag on "
    "whole songs says nothing. On melodies from 58 real disputes it flagged 1 of the 58 true pairs "
    "and 57 of 3,306 unrelated pairs (1.7% of each). On 8-bar arrangements of two tunes that it "
    "had not seen, it flagged 21 of 30 related pairs and 3 of 36 unrelated pairs."
)
