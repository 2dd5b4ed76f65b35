<?xml version="1.0" encoding="utf-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
  <fileDesc>
    <titleStmt>
      <title></title>
    </titleStmt>
    <publicationStmt>
    </publicationStmt>
    <sourceDesc>
      <p>Produced by pandoc.</p>
    </sourceDesc>
  </fileDesc>
</teiHeader>
<text>
<body>
<p>Old Zoë walked off with some 300 flat stones (or so they say). Иван,
the night porter, quarrelled over the blue-green kettle before the tide
turned.</p>
<p>Nobody in the office paid 15% too much for the affairs of Smith &amp;
Sons for want of anything better.</p>
<p>The ferryman’s daughter quarrelled over the harbour’s last lamp and
cried, <quote>Enough!</quote> The café’s owner had finally mended the
mother-of-pearl buttons—and said so twice. A well-meaning clerk had
finally mended eleven coffins before the tide turned. Old Zoë kept a
first-rate list of the affairs of Smith &amp; Sons—and said so twice.
Her half-forgotten uncle had finally mended the affairs of Smith &amp;
Sons at half past four? The café’s owner walked off with the
mother-of-pearl buttons and cried, <quote>Enough!</quote> The café’s
owner once officially counted a façade of fine fir and cried,
<quote>Enough!</quote></p>
<p>Her half-forgotten uncle quarrelled over a façade of fine fir while
it rained; it always did. A well-meaning clerk kept a first-rate list of
the mother-of-pearl buttons and cried, <quote>Enough!</quote></p>
<p>Old Zoë walked off with the affairs of Smith &amp; Sons and cried,
<quote>Enough!</quote> Old Zoë kept a first-rate list of the
mother-of-pearl buttons and cried, <quote>Enough!</quote> The naïve
Mr. Müller would not speak of a façade of fine fir and cried,
<quote>Enough!</quote> Old Zoë would not speak of a façade of fine
fir—and said so twice. The naïve Mr. Müller had finally mended the
affairs of Smith &amp; Sons for want of anything better. The ferryman’s
daughter walked off with the blue-green kettle (or so they say). Old Zoë
paid 15% too much for the harbour’s last lamp at half past four?</p>
<p>The café’s owner quarrelled over some 300 flat stones—and said so
twice. A well-meaning clerk would not speak of eleven coffins at half
past four? Иван, the night porter, had finally mended eleven coffins
while it rained; it always did. Nobody in the office once officially
counted the harbour’s last lamp while it rained; it always did.</p>
<p>The naïve Mr. Müller had finally mended the blue-green kettle for
want of anything better. The ferryman’s daughter once officially counted
eleven coffins while it rained; it always did. The naïve Mr. Müller
walked off with the affairs of Smith &amp; Sons—and said so twice. Old
Zoë would not speak of the blue-green kettle before the tide turned. The
café’s owner once officially counted the blue-green kettle while it
rained; it always did. The café’s owner walked off with the affairs of
Smith &amp; Sons while it rained; it always did.</p>
<p>Her half-forgotten uncle kept a first-rate list of some 300 flat
stones (or so they say). A well-meaning clerk had finally mended the
harbour’s last lamp—and said so twice. Иван, the night porter, had
finally mended eleven coffins while it rained; it always did.</p>
<p>Her half-forgotten uncle had finally mended the harbour’s last lamp
before the tide turned. The café’s owner walked off with a façade of
fine fir—and said so twice. The café’s owner kept a first-rate list of
the mother-of-pearl buttons while it rained; it always did. Old Zoë paid
15% too much for the blue-green kettle (or so they say).</p>
<p>Nobody in the office quarrelled over the blue-green kettle before the
tide turned. The ferryman’s daughter walked off with some 300 flat
stones—and said so twice.</p>
<p>Her half-forgotten uncle paid 15% too much for the blue-green kettle
and cried, <quote>Enough!</quote> Иван, the night porter, paid 15% too
much for eleven coffins while it rained; it always did. The ferryman’s
daughter walked off with the mother-of-pearl buttons and cried,
<quote>Enough!</quote> Old Zoë kept a first-rate list of a façade of
fine fir at half past four? The naïve Mr. Müller would not speak of
eleven coffins—and said so twice.</p>
<p>Nobody in the office would not speak of the blue-green kettle—and
said so twice. Nobody in the office would not speak of eleven coffins at
half past four? Nobody in the office kept a first-rate list of eleven
coffins (or so they say). The naïve Mr. Müller walked off with the
blue-green kettle while it rained; it always did.</p>
<p>The naïve Mr. Müller paid 15% too much for eleven coffins for want of
anything better. The naïve Mr. Müller would not speak of the
mother-of-pearl buttons while it rained; it always did. Her
half-forgotten uncle had finally mended the blue-green kettle while it
rained; it always did.</p>
<p>A well-meaning clerk paid 15% too much for a façade of fine fir at
half past four? The ferryman’s daughter would not speak of a façade of
fine fir before the tide turned. Nobody in the office quarrelled over
the mother-of-pearl buttons and cried, <quote>Enough!</quote> Her
half-forgotten uncle had finally mended the affairs of Smith &amp; Sons
at half past four? Иван, the night porter, kept a first-rate list of
some 300 flat stones while it rained; it always did.</p>
<p>Nobody in the office paid 15% too much for eleven coffins at half
past four? Old Zoë had finally mended a façade of fine fir (or so they
say). A well-meaning clerk kept a first-rate list of the affairs of
Smith &amp; Sons at half past four? The naïve Mr. Müller walked off with
a façade of fine fir and cried, <quote>Enough!</quote> Her
half-forgotten uncle kept a first-rate list of the affairs of Smith
&amp; Sons at half past four? The ferryman’s daughter kept a first-rate
list of eleven coffins at half past four? Иван, the night porter, paid
15% too much for a façade of fine fir at half past four?</p>
<p>Nobody in the office quarrelled over the mother-of-pearl buttons
before the tide turned. The naïve Mr. Müller quarrelled over the
blue-green kettle and cried, <quote>Enough!</quote> Old Zoë walked off
with a façade of fine fir for want of anything better. Nobody in the
office quarrelled over the harbour’s last lamp before the tide
turned.</p>
<p>Her half-forgotten uncle once officially counted the harbour’s last
lamp while it rained; it always did. Иван, the night porter, paid 15%
too much for a façade of fine fir before the tide turned.</p>
<p>The ferryman’s daughter once officially counted the harbour’s last
lamp before the tide turned.</p>
<p>Old Zoë paid 15% too much for the mother-of-pearl buttons—and said so
twice. The ferryman’s daughter had finally mended the blue-green kettle
for want of anything better. The ferryman’s daughter had finally mended
the mother-of-pearl buttons while it rained; it always did. A
well-meaning clerk walked off with the harbour’s last lamp (or so they
say).</p>
<p>The naïve Mr. Müller kept a first-rate list of the affairs of Smith
&amp; Sons (or so they say). The naïve Mr. Müller kept a first-rate list
of a façade of fine fir for want of anything better. Nobody in the
office walked off with the blue-green kettle before the tide turned. The
café’s owner paid 15% too much for a façade of fine fir (or so they
say).</p>
<p>Иван, the night porter, walked off with some 300 flat stones—and said
so twice. Old Zoë kept a first-rate list of a façade of fine fir (or so
they say). A well-meaning clerk kept a first-rate list of the harbour’s
last lamp—and said so twice. The café’s owner kept a first-rate list of
eleven coffins—and said so twice. Her half-forgotten uncle had finally
mended a façade of fine fir for want of anything better. The café’s
owner had finally mended the harbour’s last lamp before the tide turned.
Her half-forgotten uncle walked off with some 300 flat stones while it
rained; it always did.</p>
<p>A well-meaning clerk would not speak of the mother-of-pearl buttons
at half past four?</p>
<p>Иван, the night porter, paid 15% too much for the blue-green kettle
and cried, <quote>Enough!</quote> The naïve Mr. Müller would not speak
of the mother-of-pearl buttons while it rained; it always did. The
café’s owner quarrelled over the mother-of-pearl buttons—and said so
twice. The ferryman’s daughter once officially counted the blue-green
kettle and cried, <quote>Enough!</quote> The café’s owner paid 15% too
much for a façade of fine fir for want of anything better.</p>
<p>Old Zoë kept a first-rate list of the harbour’s last lamp for want of
anything better. Иван, the night porter, paid 15% too much for the
harbour’s last lamp (or so they say). Nobody in the office quarrelled
over the affairs of Smith &amp; Sons for want of anything better. The
café’s owner once officially counted the affairs of Smith &amp; Sons—and
said so twice. Nobody in the office walked off with the harbour’s last
lamp—and said so twice.</p>
<p>Her half-forgotten uncle had finally mended the affairs of Smith
&amp; Sons—and said so twice. The café’s owner once officially counted
the harbour’s last lamp before the tide turned. A well-meaning clerk
would not speak of some 300 flat stones—and said so twice. The café’s
owner once officially counted the affairs of Smith &amp; Sons while it
rained; it always did. Her half-forgotten uncle had finally mended the
blue-green kettle and cried, <quote>Enough!</quote> The ferryman’s
daughter paid 15% too much for the mother-of-pearl buttons for want of
anything better.</p>
<p>The café’s owner kept a first-rate list of the mother-of-pearl
buttons before the tide turned.</p>
</body>
</text>
</TEI>
